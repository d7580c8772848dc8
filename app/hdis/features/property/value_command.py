"""hdis value"""

import argparse
from pathlib import Path

from hdis.features.property import sales_flags
from hdis.terminal.flags import (
    Commands,
    add_command,
    add_fields,
    add_json,
    add_sample,
    naming_flags,
    typed_day,
    typed_fields,
)
from hdis.terminal.output import write_file
from hdis_services.journey.words.fields import HOME, LOCATION
from hdis_shared.base.errors import UserError


def register(commands: Commands) -> None:
    parser = add_command(commands, "value", "estimate what a home is worth, from comparable sales", run)
    parser.epilog = "Example: hdis value --sales sold.csv --type condo --floor-area 700-799 --bedrooms 2 --asking 629k"
    parser.add_argument("--sales", type=Path, required=True, metavar="FILE", help="sold homes, as CSV, .xlsx or JSON")
    sales_flags.add_options(parser)
    parser.add_argument("--as-of", "--date", type=typed_day, metavar="DATE", help="value it on this day, not today")
    parser.add_argument("--buyer", metavar="ID", help="whose means limit the offer")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the waterfall there, as SVG")
    parser.add_argument("--test-from", type=typed_day, metavar="DATE", help="value each later sale from earlier ones")
    parser.add_argument(
        "--learn", action="store_true", help="fit the likeness weights, and keep them if they do better"
    )
    add_fields(parser.add_argument_group("the home"), HOME | LOCATION)
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.property import value
    from hdis.features.property import value_text as text
    from hdis.features.property.waterfall import value_waterfall
    from hdis.home import Home

    home, features = Home.from_env(sample=args.sample), typed_fields(args, HOME | LOCATION)
    if (args.test_from or args.learn) and (features or args.as_of or args.chart):
        raise UserError("--test-from and --learn work on the file alone. Value a home in a command of its own.")
    file = sales_flags.read(args.sales, args)
    if args.test_from:
        trial = value.try_out(home, file, args.test_from, learning=args.learn)
        print(trial.model_dump_json(indent=2) if args.json else text.trial_text(trial))
    elif args.learn:
        learned = value.learn(home, file.sales)
        print(learned.model_dump_json(indent=2) if args.json else text.learned_text(learned))
    else:
        with naming_flags(HOME | LOCATION):
            found = value.value(home, file, value.ValueRequest(typed=features, as_of=args.as_of, buyer=args.buyer))
        if args.chart:
            write_file(args.chart, value_waterfall(found).svg().encode())
        print(found.model_dump_json(indent=2) if args.json else text.value_text(found))
