"""hdis buyers"""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.terminal.flags import Commands, add_command, add_json, add_sample
from hdis_shared.base.errors import UserError

if TYPE_CHECKING:
    from hdis.home import Home


def register(commands: Commands) -> None:
    parser = add_command(commands, "buyers", "see who needs attention, and import, export or remove buyers", _list)
    parser.set_defaults(sample=False, json=False)
    verbs = parser.add_subparsers(metavar="VERB")
    listing = add_command(verbs, "list", "show every buyer, led by those who need attention", _list)

    importing = add_command(verbs, "import", "add and change buyers from a CSV or Excel table", _import)
    importing.add_argument("file", type=Path, metavar="FILE", help="a buyer to a row, under headings like an export's")

    export = add_command(verbs, "export", "write every profile as a CSV or Excel table", _export)
    export.add_argument("file", type=Path, nargs="?", metavar="FILE", help="ending .csv or .xlsx (default: print CSV)")

    download = add_command(verbs, "download", "write all that is held about one buyer as a zip file", _download)
    remove = add_command(verbs, "remove", "say what is held about a buyer, and erase it once you agree", _remove)
    for verb in (download, remove):
        verb.add_argument("who", metavar="ID", help="the buyer, from the list")
    download.add_argument("file", type=Path, metavar="FILE", help="ending .zip")
    remove.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    for verb in (export, download):
        verb.add_argument("--force", action="store_true", help="replace the file if it exists")
    for verb in (listing, importing, export, download, remove):
        add_sample(verb)
        add_json(verb)


def _home(args: argparse.Namespace) -> "Home":
    from hdis.home import Home

    return Home.from_env(sample=args.sample)


def _list(args: argparse.Namespace) -> None:
    from dataclasses import replace
    from functools import cache

    from hdis.features.buyers import text
    from hdis.features.buyers.worklist import worklist
    from hdis.features.call.decide import DecisionRequest, situation

    home = _home(args)
    shared = cache(lambda: situation(home, DecisionRequest(next(file.id for file in home.roster() if not file.error))))
    found = worklist(home, lambda buyer: replace(shared(), buyer=buyer).assess())
    print(found.model_dump_json(indent=2) if args.json else "\n".join(text.listing(found)))


def _import(args: argparse.Namespace) -> None:
    from hdis.features.buyers.importing import import_buyers
    from hdis.features.buyers.table import MOST_BYTES

    with args.file.open("rb") as file:
        imported = import_buyers(_home(args), file.read(MOST_BYTES + 1), args.file.name)
    print(imported.model_dump_json(indent=2) if args.json else f"Buyers: {imported.summary}")


def _export(args: argparse.Namespace) -> None:
    from hdis.features.buyers.table import export_table, table_rows

    home = _home(args)
    if args.file is None and args.json:
        print(json.dumps(table_rows(home), indent=2))
    elif args.file is None:
        sys.stdout.buffer.write(export_table(home, "csv"))
    elif (ending := args.file.suffix.lower()) in (".csv", ".xlsx"):
        _write(args, export_table(home, "xlsx" if ending == ".xlsx" else "csv"))
    else:
        raise UserError(f"{args.file} does not end in .csv or .xlsx. Name it like buyers.xlsx.")


def _download(args: argparse.Namespace) -> None:
    from hdis.features.buyers.download import everything_about

    home = _home(args)
    _write(args, everything_about(home, home.buyer_id(_id(home, args.who))))


def _write(args: argparse.Namespace, content: bytes) -> None:
    from hdis_shared.base.atomic import write_whole

    if args.file.exists() and not args.force:
        raise UserError(f"{args.file} already exists. Name another file, or replace it with --force.")
    write_whole(args.file, content, private=True)
    print(
        json.dumps({"path": str(args.file)}) if args.json else f"Wrote {args.file}. It holds finances, so keep it safe."
    )


def _remove(args: argparse.Namespace) -> int:
    from hdis.features.buyers import removal, text

    home = _home(args)
    shown = removal.preview(home, _id(home, args.who))
    talk = sys.stderr if args.json else sys.stdout
    print("\n".join(text.preview(shown)), file=talk)
    if not args.yes:
        print("Erase all of this? Type yes: ", end="", file=talk, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            print(file=talk)
            raise UserError("Nothing was removed. Answer yes, or add --yes.")
    done = removal.remove(home, shown.buyer)
    print(done.model_dump_json(indent=2) if args.json else "\n".join(text.removed(done)))
    return int(bool(done.left))


def _id(home: "Home", typed: str) -> str:
    """After a rename, a word can be one buyer's file and another's id."""
    from hdis_shared.buyers.identity import read_register

    if (found := home.id_of(typed)) != typed and typed in read_register(home.settings.buyers):
        raise UserError(
            f"'{typed}' is one buyer's id and another's file. For the file's, give {found}. "
            "For the other, use the All buyers page."
        )
    return found
