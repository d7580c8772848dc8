"""A profile's keys as command-line flags, for `hdis init` and `hdis cost`."""

import argparse
from collections.abc import Iterable

from hdis_shared.buyers.keys import KEYS, MEANINGS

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
