"""hdis whatif"""

import argparse

from hdis.features.buyers.flags import naming_flags
from hdis.terminal.flags import Commands, add_command, add_situation, situation_of

_AXES = {
    "price": (("--price",), "like 500k 600k 700k"),
    "down_payment": (("--down", "--down-payment"), "in dollars or as a share, like 60k 20%%"),
    "mortgage_rate": (("--rate", "--mortgage-rate"), "in percent, like 3.5 4.5"),
    "income": (("--income",), "a year, like 140k 160k"),
    "cash": (("--cash",), "like 100k 150k"),
    "in_toronto": (("--toronto", "--in-toronto"), "yes, no or both: the City's land transfer tax"),
    "first_time_buyer": (("--first-time", "--first-time-buyer"), "yes, no or both: the first-time rebates"),
    "rent": (("--rent",), "a month, like 1900 2600"),
    "horizon_years": (("--horizon", "--horizon-years"), "years of stay, like 3 5 10"),
    "risk_tolerance_pct": (("--tolerance", "--risk-tolerance-pct"), "the fall you could bear in percent, like 5 15"),
    "temperament": (("--temperament",), "any of cautious, balanced and eager"),
    "loss_aversion": (("--loss-aversion",), "from 1 to 3"),
    "fomo_sensitivity": (("--fomo", "--fomo-sensitivity"), "from 1 to 3"),
}
_YES_OR_NO = ("in_toronto", "first_time_buyer")  # alone, the flag means yes


def register(commands: Commands) -> None:
    parser = add_command(commands, "whatif", "try other prices, rates, incomes and temperaments", run)
    add_situation(parser)
    axes = parser.add_argument_group(
        "what to vary", "Every combination is tried. With none, nearby values are tried one at a time."
    )
    for axis, (flags, example) in _AXES.items():
        count = "*" if axis in _YES_OR_NO else "+"
        axes.add_argument(*flags, dest=axis, nargs=count, action="extend", metavar="VALUE", help=example)


def run(args: argparse.Namespace) -> None:
    from hdis.features.cost import whatif, whatif_text

    case = situation_of(args)
    market = case.pipeline.market(case.buyer.profile.area, case.as_of)
    case.prepare()
    axes = {axis: values or ["yes"] for axis in _AXES if (values := getattr(args, axis)) is not None}
    with naming_flags():
        grid = whatif.explore(market, case.pipeline.place(case.buyer, case.as_of), axes, case.policy)
    print(grid.model_dump_json(indent=2) if args.json else whatif_text.as_text(grid))
