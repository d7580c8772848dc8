"""hdis history"""

import argparse
import json

from hdis.terminal.flags import Commands, add_command, add_json, add_sample


def register(commands: Commands) -> None:
    parser = add_command(commands, "history", "list the recorded decisions, oldest first", run)
    parser.add_argument("--buyer", metavar="ID", help="only this buyer's")
    parser.add_argument("--changes", action="store_true", help="only changes of action, and entries acted against")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.record import recorded
    from hdis.features.record.history import history
    from hdis.features.record.history_text import as_text
    from hdis.home import Home

    home = Home.from_env(sample=args.sample)
    ledger = home.ledger()
    lines = history(recorded.entries_of(ledger, args.buyer), ledger.departures())
    if args.changes:
        lines = [line for line in lines if line.changed or line.departures]
    if args.json:
        print(json.dumps([line.model_dump(mode="json") for line in lines], indent=2))
    else:
        print(as_text(lines) if lines else recorded.nothing_recorded(home.settings))
