"""hdis explain"""

import argparse
from typing import TYPE_CHECKING

from hdis.terminal.flags import Commands, add_command, add_situation, situation_of
from hdis_shared.base.errors import UserError

if TYPE_CHECKING:
    from hdis.features.call.explain import Explanation

_STORED_WITH_AN_ENTRY = ("as_of", "profile", "buyer", "segment", "area", "policy")


def register(commands: Commands) -> None:
    parser = add_command(commands, "explain", "trace a decision from its action down to the source rows", run)
    parser.epilog = "Nothing is recorded."
    add_situation(parser)
    parser.add_argument("--entry", type=int, metavar="N", help="a recorded decision, as `hdis history` numbers them")
    parser.add_argument("--all-rows", action="store_true", help="list every row read, not only the newest")


def run(args: argparse.Namespace) -> None:
    from hdis.features.call import decide_text as decision
    from hdis.features.call.explain import explain
    from hdis.features.call.explain_text import as_text

    if args.entry is None:
        case = situation_of(args)
        trace = explain(case.assess(), case.pipeline)
    else:
        trace = _recorded(args)
    print(decision.as_json(trace) if args.json else as_text(trace, all_rows=args.all_rows))


def _recorded(args: argparse.Namespace) -> "Explanation":
    from hdis.features.call.explain import explain_entry
    from hdis.home import Home

    for name in _STORED_WITH_AN_ENTRY:
        if getattr(args, name) is not None:
            raise UserError(f"An entry has its own date, buyer and policy. Leave out --{name.replace('_', '-')}.")
    return explain_entry(Home.from_env(sample=args.sample), args.entry)
