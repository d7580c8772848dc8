"""hdis fetch"""

import argparse
import json
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from hdis.terminal.flags import Commands, add_command, add_json, situation_of
from hdis_shared.base.errors import UserError

if TYPE_CHECKING:
    from hdis.features.call.decide import Situation
    from hdis.features.data.fetch import Fetched
    from hdis_shared.model.assessment import Assessment

_WHAT_TO_DO = (
    "Check the connection and run `hdis fetch --now`. Or download the files in a browser and `hdis import` them, or "
    "type the figures in on the Data page of `hdis web`. `hdis status` lists what is missing."
)


def register(commands: Commands) -> None:
    parser = add_command(commands, "fetch", "download what is new from the publishers, and give the call", run)
    parser.epilog = (
        "The first fetch gives the call as soon as it can, then gets the older Market Watch issues, which takes a few "
        "minutes. It can be interrupted, and carries on where it stopped."
    )
    parser.add_argument("feeds", nargs="*", metavar="FEED", help="trreb, crea, valet, statcan or bis; all by default")
    parser.add_argument("--now", action="store_true", help="ask even if we asked lately, or a breaker is open")
    parser.add_argument("--accept-terms", action="store_true", help="accept TRREB's and CREA's terms, with no question")
    parser.add_argument("--quick", action="store_true", help="stop at the call, and leave older issues for later")
    parser.add_argument("--buyer", metavar="ID", help="whose call to give, if there are several profiles")
    add_json(parser)


class _Answer(NamedTuple):
    case: "Situation | None" = None
    assessment: "Assessment | None" = None
    problem: str | None = None


def run(args: argparse.Namespace) -> int:
    from hdis.features.call.decide_text import as_json
    from hdis.features.data.fetch import PUBLISHERS, joined
    from hdis.features.data.fetch_text import ask_about_terms, complain
    from hdis_services.ingest import HOW_TO_ACCEPT
    from hdis_shared.base.settings import Settings

    ask_about_terms(Settings.from_env(), args.feeds, accepted=args.accept_terms)
    results = {result.feed: result for result in _fetch(args, args.feeds, older=False)}
    answer = _decide(args)
    shown = _show(args, answer, [])
    behind = [result.feed for result in results.values() if result.older and not result.retry_at]
    if behind and not (args.quick and answer.assessment):
        if not args.json:
            print("\nNow the older issues. They can change the call, as they show whether a turn opened earlier.")
        for result in _fetch(args, behind, older=True):
            results[result.feed] = joined(results[result.feed], result)
        answer = _decide(args)
        _show(args, answer, shown)
    if answer.case and answer.assessment:
        answer.case.record(answer.assessment)
    if args.json:
        decision = answer.assessment and json.loads(as_json(answer.assessment))
        feeds = [{**r._asdict(), "retry_at": r.retry_at and r.retry_at.isoformat()} for r in results.values()]
        print(json.dumps({"feeds": feeds, "assessment": decision, "no_decision": answer.problem}, indent=2))
    failed = [PUBLISHERS[result.feed] for result in results.values() if result.error and not result.awaits_terms]
    waiting = [PUBLISHERS[result.feed] for result in results.values() if result.awaits_terms]
    if answer.problem:
        complain(f"No decision yet. {answer.problem}")
    if failed:
        complain(f"Not fully fetched: {', '.join(failed)}. {_WHAT_TO_DO}")
    if waiting:
        complain(f"Not fetched until their terms are accepted: {', '.join(waiting)}. {HOW_TO_ACCEPT}")
    return 2 if failed or waiting or (answer.problem and not args.feeds) else 0


def _fetch(args: argparse.Namespace, feeds: list[str], *, older: bool) -> list["Fetched"]:
    from hdis.features.data.fetch import fetch
    from hdis.features.data.fetch_text import ProgressBars, report
    from hdis.home import Home

    with closing(ProgressBars()) as bars:
        results = fetch(Home.from_env(), feeds, args.now, older, bars.show)
    for result in results:
        report(result, quiet=args.json)
    return results


def _decide(args: argparse.Namespace) -> _Answer:
    try:
        case = situation_of(args)
        return _Answer(case, case.assess())
    except UserError as error:
        return _Answer(problem=str(error))


def _show(args: argparse.Namespace, answer: _Answer, shown: list[str]) -> list[str]:
    from hdis.features.call.decide_text import headline
    from hdis_shared.wording.notices import stale_warning

    if args.json or not answer.assessment:
        return []
    lines = [line for line in (stale_warning(answer.assessment.data), headline(answer.assessment)) if line]
    print("", *(["The call stands."] if lines == shown else [*lines, "`hdis decide` says why."]), sep="\n", flush=True)
    return lines
