"""hdis quotes"""

import argparse
from pathlib import Path

from hdis.features.buyers.flags import add_whose, request_of
from hdis.features.cost.fields import LOAN
from hdis.terminal.flags import Commands, add_command, add_fields, naming_flags, typed_fields
from hdis_shared.buyers.keys import KEYS

_FIELDS = {**LOAN, **{key: KEYS[key] for key in ("first_time_buyer", "new_home")}}


def register(commands: Commands) -> None:
    parser = add_command(commands, "quotes", "rank lenders' mortgage quotes by what they really cost", run)
    parser.epilog = (
        'In the file, each quote is the line [[quote]], then lender = "A", rate = 4.19 or "prime - 0.9", and '
        "term_years = 5. Example: hdis quotes quotes.toml --price 650k --down 20% --years 25 --prime 4.45"
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="left out: those typed on the web page")
    add_fields(parser, _FIELDS)
    add_whose(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.quotes import action as quotes
    from hdis.features.quotes import text as quotes_text
    from hdis.home import Home

    typed = typed_fields(args, _FIELDS)
    with naming_flags(_FIELDS):
        ranked = quotes.compare(Home.from_env(sample=args.sample), request_of(args), args.file, typed)
    print(ranked.model_dump_json(indent=2) if args.json else quotes_text.as_text(ranked))
