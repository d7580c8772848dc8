"""The `hdis` command."""

import argparse
import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence

from hdis import features
from hdis.terminal.output import encodable
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable


class _Version(argparse.Action):
    """Looks the version up only when asked, which spares every other command the import."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("hdis", version("gta-hdis"))
        parser.exit()


def build_parser(command: str | None = None) -> argparse.ArgumentParser:
    """Where `command` names a module, the others are not loaded."""
    parser = argparse.ArgumentParser(
        prog="hdis", description="Wait, prepare or buy: an auditable monthly call for GTA home buyers."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in features.modules("command", command):
        module.register(subparsers)
    return parser if command in (None, *subparsers.choices) else build_parser()


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
        _collect_less()
    with encodable(as_json=False):
        args = build_parser(argv[0] if argv else None).parse_args(argv)
    try:
        with encodable(as_json=getattr(args, "json", False)):
            status = _run(args)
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


def _run(args: argparse.Namespace) -> int | None:
    if getattr(args, "opens_home", True):
        from hdis.operate.opening import open_home  # `--help` need not wait for these
        from hdis_shared.base.settings import Settings

        open_home(Settings.from_env())
    if getattr(args, "buyer", None):
        from hdis.home import Home

        args.buyer = Home.from_env(sample=getattr(args, "sample", False)).id_of(args.buyer)
    status: int | None = args.run(args)
    sys.stdout.flush()
    return status


def _collect_less() -> None:
    """What a start makes is nearly all kept, so searching it for garbage only delays the answer and the exit."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _flush_or_discard() -> None:
    """Python would otherwise complain again, while flushing at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
