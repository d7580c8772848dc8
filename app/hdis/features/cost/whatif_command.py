"""hdis whatif"""

import argparse

from hdis.features.cost.fields import AXES
from hdis.terminal.flags import Commands, add_command, add_situation, flags_of, naming_flags, situation_of


def register(commands: Commands) -> None:
    parser = add_command(commands, "whatif", "try other places, prices, rates, incomes and temperaments", run)
    add_situation(parser)
    axes = parser.add_argument_group(
        "what to vary", "Every combination is tried. With none, nearby values are tried one at a time."
    )
    for axis, field in AXES.items():
        count = "*" if field.each.box == "yes_or_no" else "+"  # alone, such a flag means yes
        said = field.summary.replace("%", "%%")
        axes.add_argument(*flags_of(axis, field), dest=axis, nargs=count, action="extend", metavar="VALUE", help=said)


def run(args: argparse.Namespace) -> None:
    from hdis.features.cost import whatif, whatif_text

    case = situation_of(args)
    case.prepare()
    axes = {axis: values or ["yes"] for axis in AXES if (values := getattr(args, axis)) is not None}
    with naming_flags(AXES):
        grid = whatif.explore(case.pipeline, case.buyer, case.as_of, axes)
    print(grid.model_dump_json(indent=2) if args.json else whatif_text.as_text(grid))
