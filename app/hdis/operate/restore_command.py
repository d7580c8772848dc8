"""hdis restore"""

import argparse
from pathlib import Path

from hdis.terminal.flags import Commands, add_command, add_json, add_sample
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.text import printable


def register(commands: Commands) -> None:
    parser = add_command(commands, "restore", "check a backup, and put it back", run)
    parser.add_argument("file", type=Path, metavar="FILE", help="made by `hdis backup`")
    parser.add_argument("--force", action="store_true", help="even if the home has data, or is in use")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.operate.restore import restore
    from hdis_shared.base.settings import Settings

    done = restore(Settings.from_env(sample=args.sample), args.file.expanduser(), force=args.force)
    if args.json:
        print(done.model_dump_json(indent=2))
        return
    what = "the synthetic sample" if done.backup.sample else done.home
    lines = [
        f"Restored {what} as it was on {done.backup.taken.astimezone(TORONTO):%Y-%m-%d at %H:%M}, Toronto time.",
        done.kept_in and f"What it held before is in {done.kept_in}.",
        done.password_kept and "The web page keeps the password that it has now, with its tokens and sign-ins.",
        done.in_use and "Restart whatever is running on it: that still remembers the old data.",
        done.policy_unused and "The backup's policy is now policy.toml in the home, but HDIS_POLICY names another.",
    ]
    print(*(printable(line) for line in lines if line), sep="\n")
