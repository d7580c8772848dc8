"""hdis web"""

import argparse
import os

from hdis.commands._flags import Commands, add_command, add_sample
from hdis_shared.base.errors import UserError

HOST, PORT = "127.0.0.1", 8470


def register(commands: Commands) -> None:
    parser = add_command(commands, "web", "show the dashboard in a browser", run)
    parser.epilog = "The page only reads. It has no password, so keep it on this machine."
    add_sample(parser)
    parser.add_argument("--host", help=f"the address to listen on (HDIS_WEB_HOST, else {HOST})")
    parser.add_argument("--port", help=f"0 takes any free one (HDIS_WEB_PORT, else {PORT})")


def run(args: argparse.Namespace) -> None:
    from hdis.web.server import serve
    from hdis_shared.base.settings import Settings

    serve(Settings.from_env(sample=args.sample), *address(args.host, args.port))


def address(host: str | None = None, port: str | None = None) -> tuple[str, int]:
    """Where the page listens: the flags, else the environment, else the defaults."""
    named = "--port" if port else "HDIS_WEB_PORT"
    port = (port or os.environ.get("HDIS_WEB_PORT", "")).strip() or str(PORT)
    if not (port.isdecimal() and len(port) <= 5 and int(port) <= 65535):
        raise UserError(f"{named} is '{port}'. Set it to a port from 1 to 65535, such as {PORT}.")
    return (host or os.environ.get("HDIS_WEB_HOST", "")).strip(" []") or HOST, int(port)
