"""One request, with a deadline and a size limit. Every way it can go wrong becomes one of three exceptions."""

import asyncio
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from importlib.metadata import version
from typing import NamedTuple

import httpx

from hdis_shared.base.errors import UserError
from hdis_shared.stores.feeds import LONGEST_PAUSE
from hdis_shared.tables.files import MAX_FILE_BYTES


class FetchError(Exception):
    """Counts towards the breaker. The message goes into public events, so it names no address."""

    def __init__(self, problem: str, retry_at: datetime | None = None, status: int = 0) -> None:
        super().__init__(problem)
        self.retry_at = retry_at
        self.go_slower = retry_at is not None or status == HTTPStatus.TOO_MANY_REQUESTS


class AbsentError(FetchError):
    """For some requests this only means "not published yet"."""


class LockedError(FetchError):
    """HTTP 409, which Statistics Canada answers every night."""


class HttpReply(NamedTuple):
    url: str  # after redirects
    data: bytes


def new_client() -> httpx.AsyncClient:
    agent = f"gta-hdis/{version('gta-hdis')} (one buyer's personal copy)"
    try:  # HTTP/2, because Statistics Canada is reported to leave HTTP/1.1 clients hanging
        return httpx.AsyncClient(http2=True, follow_redirects=True, timeout=None, headers={"User-Agent": agent})
    except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
        raise UserError(f"Cannot set up downloads: {error}. Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE.") from error


async def download(client: httpx.AsyncClient, url: str, body: object, seconds: float, now: datetime) -> HttpReply:
    """A POST if there is a body. The deadline covers the whole reply, so a trickle cannot outlast it."""
    try:
        async with asyncio.timeout(seconds), client.stream("POST" if body else "GET", url, json=body) as response:
            _check_status(response, now)
            data = bytearray()
            async for chunk in response.aiter_bytes():
                data += chunk
                if len(data) > MAX_FILE_BYTES:
                    raise FetchError("the reply is over 200 MB")
            return HttpReply(str(response.url), bytes(data))
    except TimeoutError:
        raise FetchError(f"no full reply within {seconds:g} s") from None
    except httpx.ConnectError as error:
        untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
        raise FetchError("its certificate is not trusted" if untrusted else "could not connect") from error
    except (httpx.RemoteProtocolError, httpx.ReadError, httpx.DecodingError) as error:
        raise FetchError("the reply was cut off") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise FetchError(f"the request failed ({type(error).__name__})") from error


def _check_status(response: httpx.Response, now: datetime) -> None:
    status = response.status_code
    if status == HTTPStatus.OK:
        if int(response.headers.get("Content-Length", 0)) > MAX_FILE_BYTES:
            raise FetchError("the reply is over 200 MB")
        return
    kind = {404: AbsentError, 410: AbsentError, 409: LockedError}.get(status, FetchError)
    problem = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
    raise kind(problem, retry_time(response.headers.get("Retry-After", ""), now), status)


def retry_time(header: str, now: datetime) -> datetime | None:
    """Retry-After holds either seconds or a date."""
    try:
        if header.isdecimal():
            return now + timedelta(seconds=min(int(header), LONGEST_PAUSE.total_seconds()))
        when = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return min(when.replace(tzinfo=when.tzinfo or UTC), now + LONGEST_PAUSE)
