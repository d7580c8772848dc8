"""hdis imports"""

import argparse
import json

from hdis.commands._flags import Commands, add_command, add_json


def register(commands: Commands) -> None:
    add_json(add_command(commands, "imports", "list the files that were imported or fetched", run))


def run(args: argparse.Namespace) -> None:
    from hdis.actions.imports import list_imports
    from hdis.home import Home
    from hdis.terminal.imports import as_text

    entries = list_imports(Home.from_env())
    print(json.dumps([entry._asdict() for entry in entries], indent=2, default=str) if args.json else as_text(entries))
