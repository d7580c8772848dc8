"""What a buyer typed about a property, with the checks that span several fields."""

from collections.abc import Mapping
from typing import Any

from hdis_services.journey.words import fields
from hdis_shared.base.errors import FieldError
from hdis_shared.base.formats import dollars
from hdis_shared.data.places import PLACES, SEGMENT_OF, Locality
from hdis_shared.forms.fields import Share, in_dollars
from hdis_shared.forms.reading import Fields, read_model, read_values, show_values
from hdis_shared.forms.table_files import read_tables
from hdis_shared.property.deadline_rules import CONDITIONS, impossible_dates
from hdis_shared.property.sales import Sale
from hdis_shared.property.state import Certificate, Details, Finding, InsuranceQuote

Typed = Mapping[str, object]
MOST_ENTRIES = 60  # insurance quotes, and as many findings
_OF_THE_PRICE = ("down_payment", "deposit", "credit")


def parse_home(known: Fields, typed: Typed, *, whole: bool = True) -> dict[str, Any]:
    """A place brings its community. A kind of home implies its class, and a class displaces a kind."""
    values = read_values(known, typed, whole=whole)
    if "place" in values:
        where = values["place"]
        values |= {"place": where and where.place.id, "community": where and where.community}
    if values.get("home_type"):
        values["segment"] = SEGMENT_OF[values["home_type"]]
    elif values.get("segment"):
        values["home_type"] = None
    return values


def show_details(details: Details) -> dict[str, str]:
    """As their boxes hold them."""
    place = Locality(PLACES[details.place], details.community) if details.place else None
    return show_values(fields.DETAILS, _as_typed(details) | {"place": place})


def _as_typed(details: Details) -> dict[str, Any]:
    return dict(details) | {key: Share(percent=percent) for key, percent in details.shares.items()}


def parse_details(typed: Typed, old: Details | None = None) -> Details:
    """`old` with what was typed changed. An empty value takes one away, and a share follows the price."""
    values = parse_home(fields.DETAILS, typed, whole=old is None)
    if old:
        if old.home_type and values.get("home_type", True) is None:
            values.setdefault("segment", None)
        for name, days in CONDITIONS.items():  # a changed condition is newer than the date copied for it
            if values.get(days, getattr(old, days)) != getattr(old, days):
                values.setdefault(f"{name}_due", None)
        values = _as_typed(old) | values
    amounts = {key: values[key] for key in _OF_THE_PRICE if values.get(key) is not None}
    values["shares"] = {key: amount.percent for key, amount in amounts.items() if isinstance(amount, Share)}
    details = Details(**values | {key: in_dollars(amount, values["price"]) for key, amount in amounts.items()})
    too_much = f"It is more than the price, {dollars(details.price)}. Correct one of the two."
    if mistakes := {key: too_much for key in amounts if getattr(details, key) > details.price} | impossible_dates(
        details
    ):
        raise FieldError(mistakes)
    return details


def parse_sale(typed: Typed) -> Sale:
    return Sale(**parse_home(fields.SALE, typed))


def parse_cover(typed: Typed) -> InsuranceQuote:
    return read_model(InsuranceQuote, typed)


def parse_finding(typed: Typed) -> Finding:
    finding = read_model(Finding, typed)
    if finding.high is not None and (finding.low or 0) > finding.high:
        raise FieldError({"high": "The top of the range is below its bottom. Swap the two."})
    return finding


def read_cover(content: bytes, name: str) -> list[InsuranceQuote]:
    return read_tables(content, name, {"quote": parse_cover}, MOST_ENTRIES)["quote"]


def read_inspection(content: bytes, name: str) -> tuple[list[Finding], Certificate]:
    def parse_answers(typed: Typed) -> dict[str, Any]:
        return read_values(fields.CERTIFICATE, typed)

    tables = read_tables(content, name, {"finding": parse_finding, "certificate": parse_answers}, MOST_ENTRIES)
    return tables["finding"], Certificate(**{key: each[key] for each in tables["certificate"] for key in each})
