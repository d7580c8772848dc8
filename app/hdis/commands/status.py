"""hdis status"""

import argparse

from hdis.commands._flags import Commands, add_command, add_json, add_sample
from hdis_shared.data.series import AREAS, SEGMENTS


def register(commands: Commands) -> None:
    parser = add_command(commands, "status", "show what data is stored, how fresh it is, and what is missing", run)
    parser.add_argument("--segment", choices=SEGMENTS, default="condo", help="condo by default")
    parser.add_argument("--area", choices=AREAS, default="gta", help="gta by default")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.actions import status
    from hdis.home import Home
    from hdis.terminal.status import as_text

    report = status.gather(Home.from_env(sample=args.sample), args.segment, args.area)
    print(report.model_dump_json(indent=2) if args.json else as_text(report))
