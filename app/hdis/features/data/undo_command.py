"""hdis undo"""

import argparse
import json

from hdis.terminal.flags import Commands, add_command, add_json
from hdis_shared.base.text import printable


def register(commands: Commands) -> None:
    parser = add_command(commands, "undo", "withdraw an import, as if the file had never been given", run)
    parser.epilog = "Nothing is erased, so past decisions still replay. To bring a file back, import it again."
    parser.add_argument("number", nargs="?", type=int, metavar="N", help="from `hdis imports`; by default the last")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.data.imports import undo
    from hdis.features.data.words import undone_line
    from hdis.home import Home

    entry = undo(Home.from_env(), args.number)
    print(json.dumps(entry._asdict(), indent=2, default=str) if args.json else printable(undone_line(entry)))
