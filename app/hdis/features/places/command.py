"""hdis local"""

import argparse
from pathlib import Path

from hdis.terminal.flags import Commands, add_command, add_json, add_sample, iso_date


def register(commands: Commands) -> None:
    parser = add_command(commands, "local", "show one municipality or Toronto district, or compare them all", run)
    parser.add_argument("place", nargs="*", metavar="PLACE", help="like Mississauga, C01 or Leaside; all by default")
    kinds = "detached, semi, row, condo_townhouse, condo or all; by default your profile's home_type, else all"
    parser.add_argument("--type", metavar="TYPE", help=kinds)
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--buyer", metavar="ID", help="whose budget to compare places with")
    who.add_argument("--profile", type=Path, metavar="FILE", help="a buyer's profile, from anywhere")
    parser.add_argument("--as-of", type=iso_date, metavar="DATE", help="use only what was out on this day")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.call.decide import Request
    from hdis.features.cost.typed_purchase import stored_market
    from hdis.features.places import action as local
    from hdis.features.places.text import comparison_text, report_text
    from hdis.home import Home
    from hdis_shared.data.places import find_home_type, find_place

    home = Home.from_env(sample=args.sample)
    request, day = Request(args.buyer, args.as_of, args.profile), args.as_of or home.today()
    place = find_place(" ".join(args.place)) if args.place else None
    profile = local.profile_for(home, request)
    kind = find_home_type(args.type) if args.type else profile.home_type or "all"
    if place:
        report = local.report(home, place, kind, day)
        print(report.model_dump_json(indent=2) if args.json else report_text(report))
    else:
        most = local.limits(profile, kind, stored_market(home, request, ["mortgage_rate"]), day, home.policy())
        table = local.compare(home, kind, day, most)
        print(table.model_dump_json(indent=2) if args.json else comparison_text(table))
