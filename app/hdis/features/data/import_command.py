"""hdis import"""

import argparse
import json
import sys
from pathlib import Path

from hdis.terminal.flags import Commands, add_command, add_json
from hdis_shared.base.text import printable


def register(commands: Commands) -> None:
    parser = add_command(commands, "import", "read publishers' files or your own tables", run)
    parser.epilog = "`hdis imports` lists what was imported, and `hdis undo` withdraws an import."
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of them")
    parser.add_argument("--force", action="store_true", help="accept implausible values, and apply a file again")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from hdis.features.data import imports
    from hdis.features.data.words import imported_line
    from hdis.home import Home
    from hdis_services.ingest import batch

    home = Home.from_env()
    results = []
    importing = imports.import_paths(home, args.paths, args.force)  # it may refuse, before the batch makes a home
    with batch(home.settings):
        for result in importing:
            results.append(result)
            if result.error:
                force = " If it is right, import with --force." if result.forceable else ""
                print("hdis:", printable(result.error) + force, file=sys.stderr)
            elif not args.json:
                line = imported_line(result) + (" (--force applies it again)" if result.known else "")
                print(*map(printable, [line, *(f"  {note}" for note in result.notes)]), sep="\n", flush=True)
    added, refused = sum(result.added for result in results), sum(bool(result.error) for result in results)
    gaps = imports.gaps(home) if added else []
    if args.json:
        files = [result._asdict() for result in results]
        print(json.dumps({"added": added, "refused": refused, "files": files, "gaps": gaps}, indent=2))
    elif gaps:
        print(*gaps, "Gaps are never filled in. `hdis status` says whether enough history is left.", sep="\n")
    if refused and len(results) > 1:
        print(f"hdis: {refused} of {len(results)} files refused; nothing from those was stored.", file=sys.stderr)
    return 2 if refused else 0
