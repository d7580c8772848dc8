"""Flags that several commands share."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.data.series import AREAS, SEGMENTS

if TYPE_CHECKING:
    from hdis.features.call.decide import Situation
    from hdis_shared.forms.fields import Field
    from hdis_shared.forms.reading import Fields

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, summary: str, run: Callable[[argparse.Namespace], int | None]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(run=run)
    return parser


def typed_day(text: str) -> date:
    from hdis_shared.forms import grammar

    try:
        return grammar.day(text)
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_fields(parser: "argparse._ActionsContainer", fields: "Fields") -> None:
    """A flag for each field. `typed_fields` gives what was typed, unread."""
    for key, field in fields.items():
        flags = flags_of(key, field)
        asks = field.label if field.box == "yes_or_no" else f"{field.summary}."
        said = f"{asks} {field.hint}".replace("%", "%%")
        if field.box == "yes_or_no":
            parser.add_argument(*flags, dest=key, action=argparse.BooleanOptionalAction, help=said)
        else:
            parser.add_argument(*flags, dest=key, metavar="VALUE", help=said)


def typed_fields(args: argparse.Namespace, fields: "Fields") -> dict[str, object]:
    return {key: value for key in fields if (value := getattr(args, key, None)) is not None}


@contextmanager
def naming_flags(fields: "Fields") -> Iterator[None]:
    """A mistake in a field is reported under the flag that sets it."""
    try:
        yield
    except FieldError as error:
        flags = {key: flags_of(key, field)[0] for key, field in fields.items()}
        raise FieldError({flags.get(key, key): why for key, why in error.by_field.items()}) from error


def flags_of(key: str, field: "Field") -> list[str]:
    return [flag for flag in (field.flag, "--" + key.replace("_", "-")) if flag]


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON value")


def add_sample(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sample", action="store_true", help="use the bundled synthetic market")


def add_situation(parser: argparse.ArgumentParser) -> None:
    """The flags of `hdis decide`. `situation_of` reads them."""
    add_sample(parser)
    parser.add_argument("--as-of", type=typed_day, metavar="DATE", help="use only what was out on this day")
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--profile", type=Path, metavar="FILE", help="a buyer's profile, from anywhere")
    who.add_argument("--buyer", metavar="ID", help="one of the profiles in the buyers folder")
    parser.add_argument("--segment", choices=SEGMENTS, help="in place of the profile's")
    parser.add_argument("--area", choices=AREAS, help="in place of the profile's")
    parser.add_argument("--policy", type=Path, metavar="FILE", help="policy overrides, in place of the home's")
    add_json(parser)


def situation_of(args: argparse.Namespace) -> "Situation":
    """A command may leave out any of the flags of `add_situation`."""
    from hdis.features.call.decide import DecisionRequest, situation
    from hdis.home import Home

    request = DecisionRequest(**{field.name: getattr(args, field.name, None) for field in fields(DecisionRequest)})
    return situation(Home.from_env(sample=getattr(args, "sample", False)), request)


def add_nats(parser: argparse.ArgumentParser, default: str = "HDIS_NATS_URL, else the one on this machine") -> None:
    parser.add_argument("--nats", metavar="URL", help=f"a NATS server with JetStream (default: {default})")
