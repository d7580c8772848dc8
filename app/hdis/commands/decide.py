"""hdis decide"""

import argparse

from hdis.commands._flags import Commands, add_command, add_situation, situation_of


def register(commands: Commands) -> None:
    parser = add_command(commands, "decide", "say whether to wait, prepare or buy", run)
    parser.epilog = "Today's decision goes into the ledger. With any flag but --buyer or --json, nothing is recorded."
    add_situation(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.actions.decide import decide
    from hdis.terminal import decision

    assessment = decide(situation_of(args))
    print(decision.as_json(assessment) if args.json else decision.as_text(assessment))
