"""hdis fetch"""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from hdis.commands._flags import Commands, add_command, add_json, situation_of
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.text import printable

if TYPE_CHECKING:
    from hdis_services.ingest.feeds.fetch import Fetched
    from hdis_shared.model.assessment import Assessment

_WHAT_TO_DO = (
    "Check the connection and run `hdis fetch --now`. Or download the files in a browser and `hdis import` them: "
    "`hdis status` lists what is missing."
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "fetch", "download what is new from the publishers, and give the call", run)
    parser.epilog = "The first fetch takes a few minutes. It can be interrupted, and carries on where it stopped."
    parser.add_argument("feeds", nargs="*", metavar="FEED", help="trreb, crea, valet or statcan; all four by default")
    parser.add_argument("--now", action="store_true", help="ask even if we asked lately, or a breaker is open")
    parser.add_argument("--buyer", metavar="ID", help="whose call to give, if there are several profiles")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from hdis.terminal import decision as summary
    from hdis_services.ingest.feeds.fetch import fetch_attended
    from hdis_services.ingest.importer import writable_store
    from hdis_shared.base.settings import Settings
    from hdis_shared.policy.loading import load_policy
    from hdis_shared.stores.feeds import PUBLISHERS

    for feed in args.feeds:
        if feed not in PUBLISHERS:
            raise UserError(f"There is no feed '{feed}'. {nearest(feed, PUBLISHERS)}")
    settings = Settings.from_env()
    store, policy = writable_store(settings), load_policy(settings.policy_file)
    results = fetch_attended(settings, store, policy, list(dict.fromkeys(args.feeds or PUBLISHERS)), insist=args.now)
    for result in results:
        _report(PUBLISHERS[result.feed], result, quiet=args.json)
    assessment, problem = _decide(args)
    if args.json:
        decision = assessment and json.loads(summary.as_json(assessment))
        feeds = [{**r._asdict(), "retry_at": r.retry_at and r.retry_at.isoformat()} for r in results]
        print(json.dumps({"feeds": feeds, "assessment": decision, "no_decision": problem}, indent=2))
    elif assessment:
        print("", *_call(assessment), "`hdis decide` says why.", sep="\n")
    failed = [PUBLISHERS[result.feed] for result in results if result.error]
    if problem:
        _complain(f"No decision yet. {problem}")
    if failed:
        _complain(f"Not fully fetched: {', '.join(failed)}. {_WHAT_TO_DO}")
    return 2 if failed or (problem and not args.feeds) else 0


def _decide(args: argparse.Namespace) -> tuple["Assessment | None", str | None]:

    try:
        case = situation_of(args)
        assessment = case.assess()
    except UserError as error:
        return None, str(error)
    case.record(assessment)
    return assessment, None


def _call(assessment: "Assessment") -> list[str]:
    from hdis.terminal.decision import headline
    from hdis_shared.wording.notices import stale_warning

    return [line for line in (stale_warning(assessment.data), headline(assessment)) if line]


def _report(publisher: str, result: "Fetched", *, quiet: bool) -> None:
    pause = f"Paused until {result.retry_at.astimezone(TORONTO):%Y-%m-%d %H:%M %Z}." if result.retry_at else None
    if not quiet and (result.added or not result.error):
        idle = "not fetched" if pause else "nothing new" if result.asked else "nothing due"
        print(f"{publisher}: {f'{result.added:,} new values' if result.added else idle}", flush=True)
        for note in filter(None, (*result.notes, None if result.error else pause)):
            print(f"  {printable(note)}", flush=True)
    if result.error:
        for line in " ".join(filter(None, (result.error, pause))).splitlines():
            _complain(f"{publisher}: {line}")


def _complain(message: str) -> None:
    sys.stdout.flush()
    print("hdis:", printable(message), file=sys.stderr)
