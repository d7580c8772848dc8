"""hdis status"""

import argparse

from hdis.terminal.flags import Commands, add_command, add_json, add_sample
from hdis_shared.data.series import AREAS, SEGMENTS


def register(commands: Commands) -> None:
    parser = add_command(commands, "status", "show what data is stored, how fresh it is, and what is missing", run)
    parser.add_argument("--segment", choices=SEGMENTS, help="by default your profile's")
    parser.add_argument("--area", choices=AREAS, help="by default your profile's")
    parser.add_argument("--buyer", metavar="ID", help="whose profile, if there are several")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.call.decide import DecisionRequest
    from hdis.features.data import status
    from hdis.features.data.status_text import as_text
    from hdis.features.places.action import profile_for
    from hdis.home import Home

    home = Home.from_env(sample=args.sample)
    profile = profile_for(home, DecisionRequest(args.buyer))
    report = status.gather(home, args.segment or profile.segment, args.area or profile.area)
    print(report.model_dump_json(indent=2) if args.json else as_text(report))
