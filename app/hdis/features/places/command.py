"""hdis local"""

import argparse
from pathlib import Path

from hdis.terminal.flags import Commands, add_command, add_json, add_sample, typed_day


def register(commands: Commands) -> None:
    parser = add_command(commands, "local", "rank the places to look in, or show one", run)
    parser.add_argument("place", nargs="*", metavar="PLACE", help="like Mississauga, C01 or Leaside; all by default")
    kinds = "detached, semi, row, condo_townhouse, condo or all; by default the kind in your profile"
    parser.add_argument("--type", metavar="TYPE", help=kinds)
    only = parser.add_argument_group("filters for the shortlist")
    only.add_argument("--in", dest="region", metavar="REGION", help="like Peel, Toronto or Scarborough")
    only.add_argument("--within-reach", action="store_true", help="only where the typical price is within yours")
    only.add_argument("--upper-hand", action="store_true", help="only where buyers have the upper hand")
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--buyer", metavar="ID", help="whose budget to compare places with")
    who.add_argument("--profile", type=Path, metavar="FILE", help="a buyer's profile, from anywhere")
    parser.add_argument("--as-of", type=typed_day, metavar="DATE", help="use only what was out on this day")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.call.decide import DecisionRequest
    from hdis.features.cost.typed_purchase import stored_market
    from hdis.features.places import action as local
    from hdis.features.places import shortlist
    from hdis.features.places.text import comparison_text, report_text
    from hdis.home import Home
    from hdis_shared.buyers.profile import Profile
    from hdis_shared.data.places import find_anywhere, find_home_type

    home = Home.from_env(sample=args.sample)
    request, day = DecisionRequest(args.buyer, args.as_of, args.profile), args.as_of or home.today()
    place = find_anywhere(" ".join(args.place)) if args.place else None
    profile = local.profile_for(home, request)
    usual = profile.home_type or "all" if place or profile == Profile() else local.usual_type(profile)
    kind = find_home_type(args.type) if args.type else usual
    if place:
        report = local.report(home, place, kind, day)
        print(report.model_dump_json(indent=2) if args.json else report_text(report))
    else:
        only = shortlist.Filters(find_anywhere(args.region or "gta"), args.within_reach, args.upper_hand)
        rate = shortlist.rate_for(profile, stored_market(home, request, ["mortgage_rate"]))
        table = shortlist.compare(home, profile, kind, rate, day).filtered(only)
        print(table.model_dump_json(indent=2) if args.json else comparison_text(table))
