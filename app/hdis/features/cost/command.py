"""hdis cost"""

import argparse

from hdis.features.buyers.flags import add_whose, request_of
from hdis.features.cost.fields import COST_OPTIONS
from hdis.terminal.flags import Commands, add_command, add_fields, naming_flags, typed_fields
from hdis_shared.buyers.keys import KEYS, PLAN

_UNREAD = {"name", "risk_tolerance_pct", "risk_model", "loss_aversion", "fomo_sensitivity", *PLAN.more}
_FIELDS = {**{key: field for key, field in KEYS.items() if key not in _UNREAD}, **COST_OPTIONS}


def register(commands: Commands) -> None:
    parser = add_command(commands, "cost", "work out what a home would cost, and whether you would qualify", run)
    parser.epilog = "It needs no market data. Example: hdis cost --price 650k --down 10% --rate 4.5 --income 160k"
    add_fields(parser.add_argument_group("the buyer's numbers"), _FIELDS)
    add_whose(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.cost import action as cost
    from hdis.features.cost import text as cost_text
    from hdis.home import Home

    home = Home.from_env(sample=args.sample)
    with naming_flags(_FIELDS):
        costing = cost.cost(home, request_of(args), typed_fields(args, _FIELDS))
    print(costing.report.model_dump_json(indent=2) if args.json else cost_text.as_text(costing))
