"""hdis replay"""

import argparse
import json

from hdis.terminal.flags import Commands, add_command, add_json, add_sample
from hdis_shared.base.errors import UserError


def register(commands: Commands) -> None:
    parser = add_command(commands, "replay", "recompute recorded decisions and report any difference", run)
    parser.epilog = "With no entry named, the newest is replayed. Exits 1 if any differs or cannot be replayed."
    parser.add_argument("entries", nargs="*", type=int, metavar="ENTRY", help="as `hdis history` numbers them")
    parser.add_argument("--all", action="store_true", help="every entry")
    parser.add_argument("--buyer", metavar="ID", help="only this buyer's entries")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from hdis.features.record import recorded
    from hdis.features.record.replay import replay_all
    from hdis.features.record.replay_text import as_text
    from hdis.home import Home

    if args.all and args.entries:
        raise UserError("Name entries or give --all, not both.")
    home = Home.from_env(sample=args.sample)
    ledger = home.ledger()
    entries = recorded.entries_of(ledger, args.buyer)
    if not entries:
        raise UserError(recorded.nothing_recorded(home.settings))
    chosen = [recorded.find(entries, number) for number in args.entries] or (entries if args.all else entries[-1:])
    replays = replay_all(chosen, home)
    print(json.dumps([r.model_dump(mode="json") for r in replays], indent=2) if args.json else as_text(replays))
    return 0 if all(replay.same for replay in replays) else 1
