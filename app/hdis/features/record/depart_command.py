"""hdis depart"""

import argparse
import json

from hdis.terminal.flags import Commands, add_command, add_json, add_sample, typed_day


def register(commands: Commands) -> None:
    parser = add_command(commands, "depart", "record that you acted against the advice, and why", run)
    parser.epilog = "The note stays in the ledger for good, and `hdis history` shows it. It changes no decision."
    parser.add_argument("--did", required=True, metavar="TEXT", help='such as "bought a condo"')
    parser.add_argument("--why", required=True, metavar="TEXT", help='such as "our lease ended"')
    parser.add_argument("--on", type=typed_day, metavar="DATE", help="the day you acted; today by default")
    parser.add_argument("--entry", type=int, metavar="N", help="the advice; by default the one in force that day")
    parser.add_argument("--buyer", metavar="ID", help="needed if the ledger holds several")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.record.depart import depart
    from hdis.features.record.history_text import noted
    from hdis.home import Home

    home = Home.from_env(sample=args.sample)
    note = depart(home, args.did, args.why, buyer=args.buyer, day=args.on, entry=args.entry)
    told = note.departure._asdict() | {"action": note.call.action, "sample": note.call.sample}
    print(json.dumps(told, indent=2, default=str) if args.json else noted(note))
