"""hdis cost"""

import argparse

from hdis.features.buyers.flags import add_keys, add_whose, naming_flags, request_of, typed_keys
from hdis.terminal.flags import Commands, add_command
from hdis_shared.buyers.keys import KEYS

_UNREAD = {"name", "risk_tolerance_pct", "risk_model", "loss_aversion", "fomo_sensitivity"}


def register(commands: Commands) -> None:
    parser = add_command(commands, "cost", "work out what a home would cost, and whether you would qualify", run)
    parser.epilog = "It needs no market data. Example: hdis cost --price 650k --down 10% --rate 4.5 --income 160k"
    add_keys(parser, [key for key in KEYS if key not in _UNREAD])
    parser.add_argument(
        "--frequency",
        help="how often you pay: monthly, semi-monthly, biweekly, weekly, accelerated-biweekly or accelerated-weekly",
    )
    parser.add_argument("--bridge-days", metavar="DAYS", help="from closing on the new home to the old (default: 30)")
    parser.add_argument("--prime", metavar="PCT", help="today's prime rate, for a bridge loan")
    add_whose(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.cost import action as cost
    from hdis.features.cost import text as cost_text
    from hdis.home import Home

    home = Home.from_env(sample=args.sample)
    typed = typed_keys(args) | {option: getattr(args, option) for option in cost.OPTIONS}
    with naming_flags():
        costing = cost.cost(home, request_of(args), typed)
    print(costing.report.model_dump_json(indent=2) if args.json else cost_text.as_text(costing))
