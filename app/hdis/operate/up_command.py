"""hdis up"""

import argparse

from hdis.operate.systems import refuse_on_windows
from hdis.terminal.flags import Commands, add_command, add_nats, add_sample


def register(commands: Commands) -> None:
    parser = add_command(commands, "up", "run the services and the web page, without Docker", run)
    add_nats(parser, "HDIS_NATS_URL, else start one on loopback")
    parser.add_argument("--nats-port", type=int, metavar="N", help="for that server; by default 4222, or the next free")
    add_sample(parser)


def run(args: argparse.Namespace) -> None:
    refuse_on_windows("up")
    from hdis.operate.up import run_everything
    from hdis_shared.base.settings import Settings

    run_everything(Settings.from_env(sample=args.sample), args.nats, args.nats_port)
