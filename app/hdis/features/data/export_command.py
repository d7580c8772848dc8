"""hdis export"""

import argparse
import io
import json
import sys
from contextlib import suppress

from hdis.terminal.flags import Commands, add_command, add_json, add_sample
from hdis_shared.base.errors import UserError


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", "print the stored observations as CSV", run)
    parser.epilog = "TRREB's and CREA's figures are for your own use: do not pass them on."
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--local", action="store_true", help="the figures by place and home type instead")
    what.add_argument("--all", action="store_true", help="every vintage and revision, with release dates and sources")
    add_sample(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from hdis.features.data.export import What, export_csv, export_records
    from hdis.home import Home

    home = Home.from_env(sample=args.sample)
    what: What = "local" if args.local else "all" if args.all else "newest"
    text = f"{json.dumps(export_records(home, what))}\n" if args.json else export_csv(home, what)
    if isinstance(sys.stdout, io.TextIOWrapper):  # the same bytes on every platform
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        with suppress(OSError):  # or Python would try again as it exits
            sys.stdout.close()
        raise UserError(f"The export is incomplete: {error.strerror}. Make room, or send it elsewhere.") from error
