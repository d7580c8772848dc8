"""Where the page listens, and the names it answers to."""

import re
from urllib.parse import urlsplit

from pydantic import HttpUrl, IPvAnyAddress

from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Environment

PORT = 8470
LOCAL = frozenset({"localhost", "127.0.0.1", "[::1]"})


class WebEnvironment(Environment, env_prefix="HDIS_WEB_"):
    host: str = "127.0.0.1"
    port: str = ""
    hosts: str = ""
    url: HttpUrl | None = None  # what buyers open, for the links in invitations
    published_on: IPvAnyAddress | None = None  # in a container: the host's address that leads to the port


def address(host: str | None = None, port: str | None = None) -> tuple[str, int]:
    """The flags, else the environment, else the defaults."""
    env, named = WebEnvironment.read(), "--port" if port else "HDIS_WEB_PORT"
    port = (port or env.port).strip() or str(PORT)
    if not (port.isdecimal() and len(port) <= 5 and int(port) <= 65535):
        raise UserError(f"{named} is '{port}'. Set it to a port from 1 to 65535, such as {PORT}.")
    return (host or "").strip(" []") or env.host.strip("[]"), int(port)


def site_address(opened_at: str = "") -> str:
    """The start of a link for someone else. `opened_at` is where the owner has the page open, if they do."""
    env = WebEnvironment.read()
    if env.url:
        if env.url.path != "/" or env.url.query or env.url.fragment or env.url.username:
            raise UserError("HDIS_WEB_URL must be a site's address and no more, like `https://homes.example.com`.")
        return str(env.url).rstrip("/")
    if opened_at:
        return opened_at
    named = next(iter(env.hosts.replace(",", " ").split()), "127.0.0.1")
    return f"http://{named}" if re.search(r":\d+$", named) else f"http://{named}:{address()[1]}"


def is_local(link: str) -> bool:
    return urlsplit(link).hostname in {name.strip("[]") for name in LOCAL}
