"""A profile's keys as command-line flags, for `hdis init`, `hdis cost` and `hdis quotes`."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from hdis.terminal.flags import add_json, add_sample, iso_date
from hdis_shared.base.errors import FieldError
from hdis_shared.buyers.keys import KEYS, MEANINGS

if TYPE_CHECKING:
    from hdis.features.call.decide import Request

_SHORT = {
    "down_payment": "--down",
    "mortgage_rate": "--rate",
    "amortization_years": "--years",
    "monthly_debts": "--debts",
    "horizon_years": "--horizon",
    "risk_tolerance_pct": "--tolerance",
    "fomo_sensitivity": "--fomo",
    "first_time_buyer": "--first-time",
    "in_toronto": "--toronto",
    "home_type": "--type",
}


def add_keys(parser: argparse.ArgumentParser, keys: Iterable[str]) -> None:
    group = parser.add_argument_group("the buyer's numbers")
    for key in keys:
        flags = filter(None, (_SHORT.get(key), "--" + key.replace("_", "-")))
        if KEYS[key].kind == "yes_or_no":
            group.add_argument(*flags, dest=key, action=argparse.BooleanOptionalAction, help=MEANINGS[key])
        else:
            share = ", or a share of the price, like 20%%" if key == "down_payment" else ""
            group.add_argument(*flags, dest=key, metavar="VALUE", help=MEANINGS[key] + share)


def typed_keys(args: argparse.Namespace) -> dict[str, object]:
    """The flags that were given, as typed."""
    return {key: value for key in MEANINGS if (value := getattr(args, key, None)) is not None}


def add_whose(parser: argparse.ArgumentParser) -> None:
    """For a command that reads a profile only when one is named. `request_of` reads these flags."""
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--profile", type=Path, metavar="FILE", help="start from this profile; flags replace its values")
    who.add_argument("--buyer", metavar="ID", help="the same, for a profile in the buyers folder")
    parser.add_argument("--as-of", type=iso_date, metavar="DATE", help="use this day's rules and figures, not today's")
    add_sample(parser)
    add_json(parser)


def request_of(args: argparse.Namespace) -> "Request":
    from hdis.features.call.decide import Request

    return Request(buyer=args.buyer, profile=args.profile, as_of=args.as_of)


@contextmanager
def naming_flags() -> Iterator[None]:
    """A mistake in a key is reported under the flag that sets it."""
    try:
        yield
    except FieldError as error:
        flags = {_SHORT.get(key, "--" + key.replace("_", "-")): why for key, why in error.by_field.items()}
        raise FieldError(flags) from error
