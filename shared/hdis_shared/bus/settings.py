"""How to reach the bus, and how patient to be with it."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import NonNegativeFloat, NonNegativeInt

from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Environment, Settings

DEFAULT_PORT = 4222
SERVICE_USER = "hdis"
_LOOPBACK = {"127.0.0.1", "localhost", "::1"}


class BusEnvironment(Environment):
    nats_url: str = ""
    nats_password_file: Path | None = None
    ack_wait_seconds: NonNegativeFloat = 60
    retry_seconds: NonNegativeFloat = 2
    check_seconds: NonNegativeFloat = 5
    metrics_host: str = "127.0.0.1"
    metrics_port: NonNegativeInt | None = None


def password_file(settings: Settings) -> Path:
    return BusEnvironment.read().nats_password_file or settings.root / "nats-password"


@dataclass(frozen=True)
class BusSettings:
    url: str = field(repr=False)
    password: str | None = field(default=None, repr=False)
    ack_wait: float = 60
    first_retry: float = 2  # each later retry waits four times as long
    check_every: float = 5  # readiness, lag and drift

    @classmethod
    def from_env(cls, settings: Settings, url: str | None = None) -> "BusSettings":
        env = BusEnvironment.read()
        url = url or env.nats_url or f"nats://127.0.0.1:{DEFAULT_PORT}"
        url = url if "://" in url else f"nats://{url}"
        try:
            parts = urlsplit(url)
            usable = parts.scheme in {"nats", "tls"} and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise UserError(f"The NATS URL cannot be read. Write it like nats://127.0.0.1:{DEFAULT_PORT}.")
        # The generated password goes only to this machine, or where the user has asked for it.
        wanted = not parts.username and (parts.hostname in _LOOPBACK or env.nats_password_file)
        path = password_file(settings)
        return cls(
            url,
            path.read_text().strip() if wanted and path.exists() else None,
            max(0.5, env.ack_wait_seconds),
            env.retry_seconds,
            max(0.05, env.check_seconds),
        )

    @property
    def address(self) -> str:
        """The URL without its login, safe to show."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
