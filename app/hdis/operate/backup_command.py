"""hdis backup"""

import argparse
from pathlib import Path

from hdis.terminal.flags import Commands, add_command, add_json, add_sample
from hdis_shared.base.formats import counted
from hdis_shared.base.text import printable


def register(commands: Commands) -> None:
    parser = add_command(commands, "backup", "copy the whole home into one file, even while it runs", run)
    parser.epilog = "The file holds buyers' finances and notification addresses: keep it private."
    parser.add_argument("file", type=Path, metavar="FILE", help="such as home-backup.zip")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.operate.backup import back_up
    from hdis_shared.base.settings import Settings

    settings, target = Settings.from_env(sample=args.sample), args.file.expanduser()
    manifest = back_up(settings, target)
    if args.json:
        print(manifest.model_dump_json(indent=2))
        return
    what = "the synthetic sample" if settings.sample else settings.home
    print(printable(f"Copied {counted(len(manifest.files), 'file')} from {what} to {target}."))
    print("Keep it private, and on another disk. `hdis restore FILE` puts it back.")
