"""hdis depart"""

import argparse
import json

from hdis.commands._flags import Commands, add_command, add_json, add_sample, iso_date
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import valid_text


def register(commands: Commands) -> None:
    parser = add_command(commands, "depart", "record that you acted against the advice, and why", run)
    parser.epilog = "The note stays in the ledger for good, and `hdis history` shows it. It changes no decision."
    parser.add_argument("--did", required=True, type=_words, metavar="TEXT", help='such as "bought a condo"')
    parser.add_argument("--why", required=True, type=_words, metavar="TEXT", help='such as "our lease ended"')
    parser.add_argument("--on", type=iso_date, metavar="DATE", help="the day you acted; today by default")
    parser.add_argument("--entry", type=int, metavar="N", help="the advice; by default the one in force that day")
    parser.add_argument("--buyer", metavar="ID", help="needed if the ledger holds several")
    add_sample(parser)
    add_json(parser)


def _words(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("it is empty. Say it in a few words.")
    return valid_text(text.strip())


def run(args: argparse.Namespace) -> None:
    from hdis.actions import recorded
    from hdis.actions.history import advice_in_force
    from hdis.home import Home
    from hdis.terminal.layout import paragraph
    from hdis_shared.base import clock
    from hdis_shared.stores.ledger import Departure
    from hdis_shared.wording.notices import SYNTHETIC

    home, today = Home.from_env(sample=args.sample), clock.today()
    day = args.on or today
    if day > today:
        raise UserError(f"{day} is in the future. Record it once you have acted.")
    ledger = home.ledger()
    entries = recorded.entries_of(ledger, args.buyer)
    if not entries:
        raise UserError(recorded.nothing_recorded(home.settings))
    entry = advice_in_force(entries, day, args.entry)
    departure, call = Departure(entry.id, day, args.did, args.why), entry.call
    known = departure in ledger.departures()
    if not known:
        ledger.add_departure(departure)
    if args.json:
        print(json.dumps(departure._asdict() | {"action": call.action, "sample": call.sample}, indent=2, default=str))
        return
    if call.sample:
        print(SYNTHETIC)
    advice = f"entry {entry.id} ({call.action} for {call.buyer}, given on {call.as_of})"
    print(paragraph(f"{'Already recorded' if known else 'Recorded'} against {advice}. `hdis history` shows it."))
