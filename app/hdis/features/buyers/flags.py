"""The flags that say whose numbers a command starts from."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.terminal.flags import add_json, add_sample, typed_day

if TYPE_CHECKING:
    from hdis.features.call.decide import DecisionRequest


def add_whose(parser: argparse.ArgumentParser) -> None:
    """For a command that reads a profile only when one is named. `request_of` reads these flags."""
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--profile", type=Path, metavar="FILE", help="start from this profile; flags replace its values")
    who.add_argument("--buyer", metavar="ID", help="the same, for a profile in the buyers folder")
    parser.add_argument("--as-of", type=typed_day, metavar="DATE", help="use this day's rules and figures, not today's")
    add_sample(parser)
    add_json(parser)


def request_of(args: argparse.Namespace) -> "DecisionRequest":
    from hdis.features.call.decide import DecisionRequest

    return DecisionRequest(buyer=args.buyer, profile=args.profile, as_of=args.as_of)
