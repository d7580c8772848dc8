"""The --all flag of `hdis decide` and `hdis memo`."""

import argparse
from typing import TYPE_CHECKING

from hdis_shared.base.errors import UserError

if TYPE_CHECKING:
    from hdis.features.call.decide import DecisionRequest
    from hdis.home import Home


def add_all(parser: argparse.ArgumentParser, summary: str) -> None:
    parser.add_argument("--all", action="store_true", help=summary)


def everyone_of(args: argparse.Namespace) -> "tuple[Home, DecisionRequest]":
    from hdis.features.call.decide import DecisionRequest
    from hdis.home import Home

    if args.buyer or args.profile:
        raise UserError("--all is for every buyer, so it takes neither --buyer nor --profile. Leave one of them out.")
    request = DecisionRequest(as_of=args.as_of, segment=args.segment, area=args.area, policy=args.policy)
    return Home.from_env(sample=args.sample), request
