"""hdis decide"""

import argparse
from typing import TYPE_CHECKING

from hdis.features.call.everyone_flag import add_all, everyone_of
from hdis.terminal.flags import Commands, add_command, add_situation, situation_of
from hdis_shared.base.errors import UserError

if TYPE_CHECKING:
    from hdis.features.call.decide import Situation


def register(commands: Commands) -> None:
    parser = add_command(commands, "decide", "say whether to wait, prepare or buy", run)
    parser.epilog = (
        "Today's decision goes into the ledger. With any flag but --buyer, --all or --json, nothing is recorded."
    )
    add_all(parser, "decide for every buyer")
    add_situation(parser)


def run(args: argparse.Namespace) -> None:
    if args.all:
        _decide_all(args)
        return
    from hdis.features.call import decide_text as decision
    from hdis.features.call.decide import decide

    case = situation_of(args)
    assessment = decide(case)
    print(decision.as_json(assessment) if args.json else decision.as_text(assessment, case.policy, *_hints(args, case)))


def _hints(args: argparse.Namespace, case: "Situation") -> tuple[list[str], bool]:
    """The flags that ask for this same decision, and whether `hdis init` would change it and replace no profile."""
    file = None if args.profile else case.home.profile_file(case.buyer.id)
    typed = {name: getattr(args, name) for name in ("as_of", "profile", "segment", "area", "policy")}
    typed["buyer"] = file.name if file and file.name != "default" else None
    flags = [part for name, value in typed.items() if value for part in (f"--{name.replace('_', '-')}", str(value))]
    can_init = bool(file and not file.path.exists() and not case.settings.sample)
    return ["--sample", *flags] if args.sample else flags, can_init


def _decide_all(args: argparse.Namespace) -> None:
    from hdis.features.call import decide_all_text as all_buyers
    from hdis.features.call.decide_all import decide_all

    outcomes = decide_all(*everyone_of(args))
    print(all_buyers.as_json(outcomes) if args.json else all_buyers.as_text(outcomes))
    if problems := all_buyers.problems(outcomes):
        raise UserError(problems)
