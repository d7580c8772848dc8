"""hdis imports"""

import argparse
import json

from hdis.terminal.flags import Commands, add_command, add_json


def register(commands: Commands) -> None:
    add_json(add_command(commands, "imports", "list the files that were imported or fetched", run))


def run(args: argparse.Namespace) -> None:
    from hdis.features.data.imports import list_imports
    from hdis.features.data.words import imports_text
    from hdis.home import Home

    entries = list_imports(Home.from_env())
    print(
        json.dumps([entry._asdict() for entry in entries], indent=2, default=str)
        if args.json
        else imports_text(entries)
    )
