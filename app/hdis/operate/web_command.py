"""hdis web"""

import argparse

from hdis.terminal.flags import Commands, add_command, add_sample


def register(commands: Commands) -> None:
    parser = add_command(commands, "web", "run the web page, which does everything a buyer needs", run)
    parser.epilog = "Before you open it to other machines with --host, protect it with `hdis password`."
    add_sample(parser)
    parser.add_argument("--host", help="the address to listen on (HDIS_WEB_HOST, else 127.0.0.1)")
    parser.add_argument("--port", help="0 takes any free one (HDIS_WEB_PORT, else 8470)")
    said = "open the page in a browser (by default, when started from a terminal that has a display)"
    parser.add_argument("--open", action=argparse.BooleanOptionalAction, help=said)


def run(args: argparse.Namespace) -> None:
    from hdis.web.server import serve
    from hdis.web.settings import address
    from hdis_shared.base.settings import Settings

    host, port = address(args.host, args.port)
    serve(Settings.from_env(sample=args.sample), host, port, args.open)
