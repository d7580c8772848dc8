"""hdis memo"""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.commands._flags import Commands, add_command, add_situation, situation_of
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.base.text import printable

if TYPE_CHECKING:
    from hdis_shared.model.memo import Format

_SUFFIXES: "dict[str, Format]" = {".md": "md", ".html": "html", ".htm": "html", ".pdf": "pdf"}


def register(commands: Commands) -> None:
    parser = add_command(commands, "memo", "write this week's one-page memo", run)
    parser.epilog = "Nothing is recorded. `hdis up` files each week's memo in the memos folder."
    parser.add_argument("--format", choices=("md", "html", "pdf"), help="default: by the ending of FILE, else md")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="in place of standard output")
    add_situation(parser)


def run(args: argparse.Namespace) -> None:
    kind = _format(args)

    from hdis_services.memo.compose import compose
    from hdis_services.memo.narrator import narrate
    from hdis_services.memo.no_decision import no_decision
    from hdis_services.memo.render import render

    case, path = situation_of(args), args.output and args.output.expanduser()
    try:
        state = case.assess(consult=True)
    except NotEnoughDataError as error:
        if not args.json and _takes_notice(path, kind):
            page = no_decision(str(error), case.buyer, case.as_of, case.policy, sample=case.settings.sample)
            _deliver(render(page, kind), path, "a page that says there is no decision to ")
        raise
    memo = compose(state, case.weeks(), case.policy, narration=narrate(state, case.settings))
    _deliver(f"{memo.model_dump_json(indent=2)}\n".encode() if args.json else render(memo, kind), path)


def _format(args: argparse.Namespace) -> "Format":
    named = _SUFFIXES.get(args.output.suffix.lower()) if args.output else None
    kind: Format = args.format or named or "md"
    if args.json and (args.format or named):
        raise UserError(f"--json and the {kind} format do not go together. Ask for one of them.")
    if named and named != kind:
        raise UserError(f"{args.output} is not a name for the {kind} format. End it in .{kind}, or leave out --format.")
    if kind == "pdf" and not args.output and sys.stdout.isatty():
        raise UserError("A terminal cannot show a PDF. Add --output memo.pdf.")
    return kind


def _takes_notice(path: Path | None, kind: "Format") -> bool:
    """Whoever opens a document may never see the error."""
    if path:
        return not os.path.lexists(path)  # an earlier memo is worth more than the notice
    return kind != "md"


def _deliver(content: bytes, path: Path | None, what: str = "") -> None:
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
        return
    try:
        verb = "Replaced" if path.is_file() else "Wrote"
        write_whole(path, content)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Give --output a file in a folder you own.") from error
    print(f"{verb} {what}{printable(str(path))}", file=sys.stderr)
