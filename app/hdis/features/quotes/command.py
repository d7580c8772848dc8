"""hdis quotes"""

import argparse
from pathlib import Path

from hdis.features.buyers.flags import add_keys, add_whose, naming_flags, request_of, typed_keys
from hdis.terminal.flags import Commands, add_command


def register(commands: Commands) -> None:
    parser = add_command(commands, "quotes", "rank lenders' mortgage quotes by what they really cost", run)
    parser.epilog = (
        'In the file, each quote is the line [[quote]], then lender = "A", rate = 4.19 or "prime - 0.9", and '
        "term_years = 5. Example: hdis quotes quotes.toml --price 650k --down 20% --years 25 --prime 4.45"
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="left out: those typed on the web page")
    add_keys(parser, ("price", "down_payment", "amortization_years", "first_time_buyer", "new_home"))
    parser.add_argument("--prime", metavar="PCT", help="today's prime rate, which a variable quote needs")
    parser.add_argument("--leave-after", metavar="MONTHS", help="rank by the cost of selling or refinancing then")
    parser.add_argument("--closing", metavar="DATE", help="warn of a rate hold that ends before this day")
    add_whose(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.quotes import action as quotes
    from hdis.features.quotes import text as quotes_text
    from hdis.home import Home

    typed = typed_keys(args) | {option: getattr(args, option) for option in quotes.OPTIONS}
    with naming_flags():
        ranked = quotes.compare(Home.from_env(sample=args.sample), request_of(args), args.file, typed)
    print(ranked.model_dump_json(indent=2) if args.json else quotes_text.as_text(ranked))
