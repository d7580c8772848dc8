"""hdis backtest"""

import argparse
import sys
from pathlib import Path

from hdis.commands._flags import Commands, add_command, add_situation, situation_of
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable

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
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a report with charts")
    for name, summary in STUDIES.items():
        parser.add_argument(f"--{name}", action="append_const", const=name, dest="studies", help=f"add {summary}")


def run(args: argparse.Namespace) -> None:
    from hdis.commands._segments import as_json, for_segments
    from hdis.evidence.backtest.run import run_backtest
    from hdis.terminal.backtest import as_text

    case = situation_of(args)
    if args.html:
        _check_target(args.html)
    case.prepare()
    studies = args.studies or ()
    tests = for_segments(args, case.buyer, lambda b: run_backtest(case.pipeline, b, case.as_of, studies=studies))
    if args.html:
        from hdis.evidence.backtest.html import render_html

        _write(args.html, render_html(tests))
    if args.json:
        print(as_json(args, tests))
    else:
        print("\n\n\n".join(as_text(test, months=not args.all_segments) for test in tests))
    if args.html:
        print(printable(f"Wrote {args.html}"), file=sys.stderr)


def _check_target(path: Path) -> None:
    """Before the work, and so that a slip of the hand cannot overwrite a profile or a data file."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"Cannot write the report to {path}. Name a file in a folder that exists, like record.html.")
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in {".html", ".htm"}:
        raise UserError(f"{path} exists and is not an HTML file. Choose another name, like record.html.")


def _write(path: Path, page: str) -> None:
    try:
        write_whole(path, page.encode(errors="replace"))
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
