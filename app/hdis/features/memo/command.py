"""hdis memo"""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.features.call.everyone_flag import add_all, everyone_of
from hdis.terminal.flags import Commands, add_command, add_situation, situation_of
from hdis.terminal.output import write_file
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.base.text import printable

if TYPE_CHECKING:
    from hdis_shared.model.memo import MemoFormat

_SUFFIXES: "dict[str, MemoFormat]" = {".md": "md", ".html": "html", ".htm": "html", ".pdf": "pdf"}


def register(commands: Commands) -> None:
    parser = add_command(commands, "memo", "write today's one-page memo", run)
    parser.epilog = "Nothing is recorded. `hdis web` and `hdis up` file each week's memo in the memos folder."
    parser.add_argument("--format", choices=("md", "html", "pdf"), help="default: by the ending of FILE, else md")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="in place of standard output")
    add_all(parser, "every buyer's PDF, in the .zip file that --output names")
    add_situation(parser)


def run(args: argparse.Namespace) -> None:
    path = args.output and args.output.expanduser()
    if args.all:
        _write_all(args, path)
    else:
        _write_one(args, path, _format(args))


def _write_one(args: argparse.Namespace, path: Path | None, kind: "MemoFormat") -> None:
    from hdis.features.memo.action import as_document, no_decision_page, todays_memo

    case = situation_of(args)
    try:
        memo = todays_memo(case)
    except NotEnoughDataError as error:
        if not args.json and _takes_notice(path, kind):
            page = as_document(case, no_decision_page(case, error), kind)
            _deliver(page.content, path, "a page that says there is no decision to ")
        raise
    _deliver(as_document(case, memo, "json" if args.json else kind).content, path)


def _write_all(args: argparse.Namespace, path: Path | None) -> None:
    if args.json or args.format not in (None, "pdf") or not (path and path.suffix.lower() == ".zip"):
        raise UserError("--all writes PDFs into one zip file. Use it like this: hdis memo --all --output memos.zip")

    from hdis.features.memo.action import all_pdfs

    packed = all_pdfs(*everyone_of(args))
    _deliver(packed.content, path)
    if packed.left_out:
        raise UserError("\n".join(["It has no memo for these buyers.", *packed.left_out]))


def _format(args: argparse.Namespace) -> "MemoFormat":
    named = _SUFFIXES.get(args.output.suffix.lower()) if args.output else None
    kind: MemoFormat = args.format or named or "md"
    if args.json and (args.format or named):
        raise UserError(f"--json and the {kind} format do not go together. Ask for one of them.")
    if named and named != kind:
        raise UserError(f"{args.output} is not a name for the {kind} format. End it in .{kind}, or leave out --format.")
    if kind == "pdf" and not args.output and sys.stdout.isatty():
        raise UserError("A terminal cannot show a PDF. Add --output memo.pdf.")
    return kind


def _takes_notice(path: Path | None, kind: "MemoFormat") -> bool:
    """Whoever opens a document may never see the error."""
    if path:
        return not os.path.lexists(path)  # an earlier memo is worth more than the notice
    return kind != "md"


def _deliver(content: bytes, path: Path | None, what: str = "") -> None:
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
        return
    verb = "Replaced" if path.is_file() else "Wrote"
    write_file(path, content)
    print(f"{verb} {what}{printable(str(path))}", file=sys.stderr)
