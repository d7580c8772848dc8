"""The `hdis` command."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence

from hdis import features
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable


class _Version(argparse.Action):
    """Looks the version up only when asked, which spares every other command the import."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("hdis", version("gta-hdis"))
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hdis", description="Wait, prepare or buy: an auditable monthly call for GTA home buyers."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in features.modules("command"):
        module.register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that this terminal's encoding lacks
    args = build_parser().parse_args(argv)
    if getattr(args, "json", False) and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Python's escapes are not JSON's
    try:
        from hdis.operate.opening import open_home  # `--help` need not wait for these
        from hdis_shared.base.settings import Settings

        open_home(Settings.from_env())
        if getattr(args, "buyer", None):
            from hdis.home import Home

            args.buyer = Home.from_env(sample=getattr(args, "sample", False)).id_of(args.buyer)
        status: int | None = args.run(args)
        sys.stdout.flush()
    except UserError as error:
        print("hdis:", "\n".join(map(printable, str(error).splitlines())), file=sys.stderr)
        return 2
    except BrokenPipeError:
        _flush_or_discard()  # the reader left, as `head` does
        return 141
    except OSError as error:
        place = printable(str(error.filename)) if error.filename else "The output"
        cure = "Free some room, and run it again." if error.errno == errno.ENOSPC else "Check it, and run this again."
        print(f"hdis: {place} could not be used: {error.strerror or error}. {cure}", file=sys.stderr)
        _flush_or_discard()
        return 2
    except KeyboardInterrupt:
        return 130
    return status or 0


def _flush_or_discard() -> None:
    """Python would otherwise complain again, while flushing at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
