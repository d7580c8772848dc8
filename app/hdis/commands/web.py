"""hdis web"""

import argparse

from hdis.commands._flags import Commands, add_command, add_sample


def register(commands: Commands) -> None:
    parser = add_command(commands, "web", "show the dashboard in a browser", run)
    parser.epilog = "The page only reads. It has no password, so keep it on this machine."
    add_sample(parser)
    parser.add_argument("--host", help="the address to listen on (HDIS_WEB_HOST, else 127.0.0.1)")
    parser.add_argument("--port", help="0 takes any free one (HDIS_WEB_PORT, else 8470)")


def run(args: argparse.Namespace) -> None:
    from hdis.web.server import serve
    from hdis.web.settings import address
    from hdis_shared.base.settings import Settings

    serve(Settings.from_env(sample=args.sample), *address(args.host, args.port))
