"""hdis memo"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.options import Commands, add_command, add_situation
from hdis_shared.errors import UserError
from hdis_shared.text import printable

if TYPE_CHECKING:
    from hdis_services.memo.content import Format

_SUFFIXES: "dict[str, Format]" = {".md": "md", ".html": "html", ".htm": "html", ".pdf": "pdf"}


def register(commands: Commands) -> None:
    parser = add_command(commands, "memo", "write this week's one-page memo", run)
    parser.epilog = "Nothing is recorded. `hdis up` files each week's memo in the memos folder."
    parser.add_argument("--format", choices=("md", "html", "pdf"), help="default: by the ending of FILE, else md")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="in place of standard output")
    add_situation(parser)


def run(args: argparse.Namespace) -> None:
    kind = _format(args)

    from hdis import situation
    from hdis_services.memo.compose import compose
    from hdis_services.memo.narrator import narrate
    from hdis_services.memo.render import render

    case = situation.load(args)
    state = case.assess(consult=True)
    memo = compose(state, case.weeks(), case.policy, narration=narrate(state, case.settings))
    content = f"{memo.model_dump_json(indent=2)}\n".encode() if args.json else render(memo, kind)
    if args.output:
        _save(content, args.output.expanduser())
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(content)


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


def _save(content: bytes, path: Path) -> None:
    try:
        verb = "Replaced" if path.is_file() else "Wrote"
        path.write_bytes(content)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Give --output a file in a folder you own.") from error
    print(verb, printable(str(path)), file=sys.stderr)
