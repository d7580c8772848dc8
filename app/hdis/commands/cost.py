"""hdis cost"""

import argparse
from pathlib import Path

from hdis.commands._flags import Commands, add_command, add_json, iso_date
from hdis.commands._profile_flags import add_keys, typed_keys

_KEYS = (
    *("price", "down_payment", "mortgage_rate", "amortization_years", "in_toronto", "first_time_buyer", "new_home"),
    *("income", "monthly_debts", "cash", "segment", "condo_fee", "property_tax", "heat", "closing_costs"),
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "cost", "work out what a home would cost, and whether you would qualify", run)
    parser.epilog = "It needs no market data. Example: hdis cost --price 650k --down 10% --rate 4.5 --income 160k"
    add_keys(parser, _KEYS)
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--profile", type=Path, metavar="FILE", help="start from this profile; flags replace its values")
    who.add_argument("--buyer", metavar="ID", help="the same, for a profile in the buyers folder")
    parser.add_argument("--as-of", type=iso_date, metavar="DATE", help="use this day's rules, not today's")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.actions import cost
    from hdis.terminal import cost as cost_text
    from hdis_shared.base import clock
    from hdis_shared.base.settings import Settings
    from hdis_shared.buyers.files import buyer_path, load_buyer
    from hdis_shared.buyers.profile import Profile
    from hdis_shared.policy.loading import load_policy

    settings = Settings.from_env()
    path = buyer_path(settings.buyers, args.buyer) if args.buyer else args.profile
    profile = cost.read_flags(load_buyer(path).profile if path else Profile(), typed_keys(args))
    report = cost.work_out(profile, args.as_of or clock.today(), load_policy(settings.policy_file).buyer)
    print(report.model_dump_json(indent=2) if args.json else cost_text.as_text(report))
