"""The --full and --html flags."""

import argparse
import sys
from pathlib import Path

from hdis.terminal.output import write_file
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable


def add_report(parser: argparse.ArgumentParser, full: str) -> None:
    parser.add_argument("--full", action="store_true", help=f"also show {full}")
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a report with charts")


def check_target(path: Path | None) -> None:
    """Before the work, and so that a slip of the hand cannot overwrite a profile or a data file."""
    if path is None:
        return
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"Cannot write the report to {path}. Name a file in a folder that exists, like record.html.")
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in {".html", ".htm"}:
        raise UserError(f"{path} exists and is not an HTML file. Choose another name, like record.html.")


def write_report(path: Path, page: str) -> None:
    write_file(path, page.encode(errors="replace"))
    print(printable(f"Wrote {path}"), file=sys.stderr)
