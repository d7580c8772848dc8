"""hdis import"""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.commands._flags import Commands, add_command, add_json
from hdis_shared.base.text import printable

if TYPE_CHECKING:
    from hdis_services.ingest.importer import Imported


def register(commands: Commands) -> None:
    parser = add_command(commands, "import", "read publishers' files or your own tables", run)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file, or a folder of them")
    parser.add_argument("--force", action="store_true", help="accept implausible values, and apply a file again")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from hdis_services.ingest.coverage import gap_notes
    from hdis_services.ingest.importer import Importer, writable_store
    from hdis_shared.base import clock
    from hdis_shared.base.settings import Settings
    from hdis_shared.data.dataset import Dataset
    from hdis_shared.policy.loading import load_policy

    settings = Settings.from_env()
    importer = Importer(writable_store(settings), load_policy(settings.policy_file), clock.today(), args.force)
    results = []
    for result in importer.paths(args.paths):
        results.append(result)
        if result.error:
            print("hdis:", printable(result.error), file=sys.stderr)
        elif not args.json:
            print(*map(printable, [_summary(result), *(f"  {note}" for note in result.notes)]), sep="\n", flush=True)
    added, refused = sum(result.added for result in results), sum(bool(result.error) for result in results)
    gaps = gap_notes(Dataset(importer.store.observations())) if added else []
    if args.json:
        files = [result._asdict() for result in results]
        print(json.dumps({"added": added, "refused": refused, "files": files, "gaps": gaps}, indent=2))
    elif gaps:
        print(*gaps, "Gaps are never filled in. `hdis status` says whether enough history is left.", sep="\n")
    if refused and len(results) > 1:
        print(f"hdis: {refused} of {len(results)} files refused; nothing from those was stored.", file=sys.stderr)
    return 2 if refused else 0


def _summary(result: "Imported") -> str:
    if result.known:
        return f"{result.name}: already imported, so nothing changed (--force applies it again)"
    if not result.added:
        return f"{result.name}: {result.kind}; nothing new"
    revised = f", {result.revised:,} of them revised" if result.revised else ""
    return f"{result.name}: {result.kind}; {result.added:,} new value{'s' * (result.added != 1)}{revised}"
