"""hdis backtest"""

import argparse

from hdis.features.record.report_flags import add_report, check_target, write_report
from hdis.terminal.flags import Commands, add_command, add_situation, situation_of

STUDIES = {
    "calibration": "how often outcomes fell below each risk model's P10 and P25",
    "stability": "how often the action changes, and whether it survives revisions",
    "sensitivity": "the record as each threshold moves by a fifth (slow)",
}


def register(commands: Commands) -> None:
    parser = add_command(commands, "backtest", "show the decision for every past month, and what followed", run)
    parser.epilog = "Nothing is recorded, and nothing changes the policy. --as-of ends the record on that day."
    add_situation(parser)
    parser.add_argument("--all-segments", action="store_true", help="one record for each; the JSON is then a list")
    add_report(parser, "every month, every start, and simpler rules for comparison")
    for name, summary in STUDIES.items():
        parser.add_argument(f"--{name}", action="append_const", const=name, dest="studies", help=f"add {summary}")


def run(args: argparse.Namespace) -> None:
    from hdis.features.record.backtest.run import backtest
    from hdis.features.record.backtest_text import as_text
    from hdis.features.record.segment_flags import as_json, for_segments

    case = situation_of(args)
    check_target(args.html)
    tests = for_segments(args, case, lambda each: backtest(each, args.studies or ()))
    if args.html:
        from hdis.features.record.backtest.html import render_html

        write_report(args.html, render_html(tests))
    print(as_json(args, tests) if args.json else as_text(tests, full=args.full))
