"""hdis decide"""

import argparse

from hdis.commands._flags import Commands, add_command, add_situation


def register(commands: Commands) -> None:
    parser = add_command(commands, "decide", "say whether to wait, prepare or buy", run)
    parser.epilog = "Today's decision goes into the ledger. With any flag but --buyer or --json, nothing is recorded."
    add_situation(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.actions import decide as situation
    from hdis.terminal import decision as summary

    case = situation.load(args)
    assessment = case.assess(consult=True)
    if case.live:
        case.record(assessment)
    print(summary.as_json(assessment) if args.json else summary.as_text(assessment))
