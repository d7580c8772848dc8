"""Where the page listens, and the names it answers to."""

from pydantic import IPvAnyAddress

from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Environment

PORT = 8470


class WebEnvironment(Environment, env_prefix="HDIS_WEB_"):
    host: str = "127.0.0.1"
    port: str = ""
    hosts: str = ""
    published_on: IPvAnyAddress | None = None  # in a container: the host's address that leads to the port


def address(host: str | None = None, port: str | None = None) -> tuple[str, int]:
    """The flags, else the environment, else the defaults."""
    env, named = WebEnvironment.read(), "--port" if port else "HDIS_WEB_PORT"
    port = (port or env.port).strip() or str(PORT)
    if not (port.isdecimal() and len(port) <= 5 and int(port) <= 65535):
        raise UserError(f"{named} is '{port}'. Set it to a port from 1 to 65535, such as {PORT}.")
    return (host or "").strip(" []") or env.host.strip("[]"), int(port)
