"""Finding a file among the links on a publisher's page."""

import re
from collections.abc import Iterator
from datetime import date
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from hdis_shared.base.text import decode
from hdis_shared.tables.errors import UnreadableError
from hdis_shared.tables.periods import MONTHS

ARCHIVE = "/market-data/market-watch/market-watch-archive/"  # on the host that the issues are asked of


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found += [value.strip() for name, value in attrs if name == "href" and value]


def is_web(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def file_name(url: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]", "_", unquote(urlsplit(url).path).rpartition("/")[2])[-100:]


def _links(page: str, html: bytes) -> Iterator[str]:
    links = _Links()
    links.feed(decode(html))
    return (url for link in links.found if (is_web(link) or "[" not in link) and is_web(url := urljoin(page, link)))


def _dated(url: str) -> tuple[int, int]:
    """The year and the month that a file's name spells out; 0 for one that it does not."""
    words = re.findall(r"[a-z]+|\d+", file_name(url).lower())
    year = max((int(word) for word in words if re.fullmatch(r"20\d\d", word)), default=0)
    return year, max((MONTHS.get(word, 0) for word in words), default=0)


def price_zip(page: str, html: bytes) -> str:
    """CREA's zip: the English one, and then the newest. Its name changes every month, in no fixed pattern."""
    urls = [url for url in _links(page, html) if re.search(r"hpi.*\.zip$", file_name(url), re.IGNORECASE)]
    if not urls:
        raise UnreadableError("the page has no link to the index's zip file.")
    return max(urls, key=lambda url: ("fr" not in re.findall("[a-z]+", file_name(url).lower()), _dated(url)))


def issue_links(page: str, html: bytes) -> dict[date, str]:
    """Each month's Market Watch, by a name like mw2405.pdf or Market-Watch-May-2024.pdf."""
    found: dict[date, str] = {}
    for url in _links(page, html):
        name = file_name(url).lower()
        short = re.match(r"mw[_-]?(\d\d)(\d\d)(?!\d)", name)
        year, month = (2000 + int(short[1]), int(short[2])) if short else _dated(url)
        if name.endswith(".pdf") and year and 1 <= month <= 12 and re.search("mw|watch", name):
            found.setdefault(date(year, month, 1), url)
    return found
