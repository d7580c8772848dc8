"""Flags that several commands share."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from hdis_shared.data.series import AREAS, SEGMENTS

if TYPE_CHECKING:
    from hdis.features.call.decide import Situation

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], int | None]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(run=run)
    return parser


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a date. Write it like 2026-04-20.") from None


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON value")


def add_sample(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sample", action="store_true", help="use the bundled synthetic market")


def add_situation(parser: argparse.ArgumentParser) -> None:
    """The flags of `hdis decide`. `situation_of` reads them."""
    add_sample(parser)
    parser.add_argument("--as-of", type=iso_date, metavar="DATE", help="use only what was out on this day")
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--profile", type=Path, metavar="FILE", help="a buyer's profile, from anywhere")
    who.add_argument("--buyer", metavar="ID", help="one of the profiles in the buyers folder")
    parser.add_argument("--segment", choices=SEGMENTS, help="in place of the profile's")
    parser.add_argument("--area", choices=AREAS, help="in place of the profile's")
    parser.add_argument("--policy", type=Path, metavar="FILE", help="policy overrides, in place of the home's")
    add_json(parser)


def situation_of(args: argparse.Namespace) -> "Situation":
    """A command may leave out any of the flags of `add_situation`."""
    from hdis.features.call.decide import Request, situation
    from hdis.home import Home

    request = Request(**{field.name: getattr(args, field.name, None) for field in fields(Request)})
    return situation(Home.from_env(sample=getattr(args, "sample", False)), request)


def add_nats(parser: argparse.ArgumentParser, default: str = "HDIS_NATS_URL, else the one on this machine") -> None:
    parser.add_argument("--nats", metavar="URL", help=f"a NATS server with JetStream (default: {default})")
