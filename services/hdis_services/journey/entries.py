"""What a buyer typed, in a flag, a form or a file, as checked values. A `FieldError` has every mistake, by key."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from typing import Any

from hdis_services.journey.value import cells
from hdis_services.journey.words import fields
from hdis_services.journey.words.fields import Field
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.errors import FieldError, UserError, nearest, quoted
from hdis_shared.base.formats import dollars
from hdis_shared.base.text import plain_words, printable
from hdis_shared.base.user_input import parse_date, parse_number, parse_yes
from hdis_shared.buyers.parsing import is_share, parse_down, parse_value
from hdis_shared.data.places import SEGMENT_OF, find_home_type, find_place
from hdis_shared.property.deadline_rules import CONDITIONS, impossible_dates
from hdis_shared.property.deadlines import Moment
from hdis_shared.property.state import Details, Finding, InsuranceQuote

Typed = Mapping[str, object]
LONGEST = {"text": 120, "lines": 4000}
_PERIODS: dict[str, Any] = {"premium": "year", "property_tax": "year", "condo_fee": "month"}
_OF_THE_PRICE = ("down_payment", "deposit", "credit")  # each may be typed as a share of it
_TIME = re.compile(r"(?:[t ]|, | at )(\d\d?)(?=:| ?[ap])(?::(\d\d))?(?::\d\d)? ?(?:([ap])\.?m\.?)?$")


def parse_fields(known: Sequence[Field], typed: Typed, *, whole: bool = True) -> dict[str, Any]:
    """An empty value is None. Unless `whole`, a needed field may be left out, though not emptied."""
    by_key, values = {field.key: field for field in known}, {}
    mistakes = {field.key: "This is needed." for field in known if field.needed and whole}
    for name, value in typed.items():
        key = re.sub(r"[\s-]+", "_", name.strip().lower())[:40]
        try:
            if key not in by_key:
                raise UserError(f"That is an unknown key. {nearest(key, by_key)}")
            values[key] = None if value is None or not str(value).strip() else _parse(by_key[key], value)
            if values[key] is None and by_key[key].needed:
                raise UserError("This is needed.")
            mistakes.pop(key, None)
        except UserError as error:
            mistakes[key] = str(error)
    if mistakes:
        raise FieldError(mistakes)
    return values


def _parse(field: Field, value: object) -> object:
    if isinstance(value, list | dict):
        raise UserError("It takes one value, not several. Remove the brackets.")
    if field.key in {"place", "home_type"}:
        return find_place(str(value)).id if field.key == "place" else _choice(field, find_home_type(str(value)))
    match field.kind:
        case "text" | "lines":
            return _text(str(value), field.kind)
        case "yes":
            return parse_yes(str(value))
        case "choice":
            return _choice(field, str(value))
        case "date":
            return _day(value)
        case "moment":
            return _moment(value)
    return _number(field, value)


def _text(text: str, kind: str) -> str | None:
    lines = [" ".join(printable(line).split()) for line in (text.splitlines() if kind == "lines" else [text])]
    if len(text := "\n".join(lines).strip()) > LONGEST[kind]:
        raise UserError(f"That is too long. Use at most {LONGEST[kind]:,} characters.")
    return text or None


def _choice(field: Field, text: str) -> str:
    choices = field.choices or {}
    if (choice := re.sub(r"[\s-]+", "_", plain_words(text))) not in choices:
        raise UserError(f"{quoted(text)} is not one of its choices. Write one of: {', '.join(choices)}.")
    return choice


def _day(value: object) -> date:
    if (day := parse_date(value)).year not in cells.YEARS:
        raise UserError(f"{quoted(value)} is not from {cells.YEARS[0]} to {cells.YEARS[-1]}. Check the year.")
    return day


def _moment(value: object) -> Moment:
    """A day, or a day and an hour: 2027-03-15 18:00, 2027-03-15T18:00-04:00, or 15 March 2027, 6 p.m."""
    text = plain_words(str(value))
    if re.search(r"\d:\d\d(?:\.\d+)?(?:z|[-+]\d\d:\d\d)$", text):
        try:
            text = f"{datetime.fromisoformat(text.upper()).astimezone(TORONTO):%Y-%m-%d %H:%M}"
        except (ValueError, OverflowError):
            raise UserError(f"{quoted(value)} is not a date and time. Write it like 2027-03-15 18:00.") from None
    if not (found := _TIME.search(text)):
        return Moment(day=_day(text))
    hour, minute = int(found[1]), int(found[2] or 0)
    if minute > 59 or hour > (12 if found[3] else 23):
        raise UserError(f"{quoted(value)} has no such time. Write it like 2027-03-15 18:00.")
    hour = hour % 12 + 12 * (found[3] == "p") if found[3] else hour
    return Moment(day=_day(text[: found.start()].removesuffix(" at")), at=time(hour, minute))


def _number(field: Field, value: object) -> float:
    if field.key in {"mortgage_rate", "prime"}:
        return float(parse_value("mortgage_rate", value))
    if field.kind in {"area", "rooms"}:
        try:
            number = (cells.area if field.kind == "area" else cells.rooms)(str(value)[:60])
        except ValueError:
            raise UserError(f"{quoted(value)} is not a number that fits here.") from None
    else:
        number = parse_number(value, {"money": "$", "percent": "%"}.get(field.kind, ""), _PERIODS.get(field.key))
    if not field.least <= number <= field.most:
        said = dollars if field.kind == "money" else "{:.10g}".format
        raise UserError(f"{quoted(value)} is not possible. Give from {said(field.least)} to {said(field.most)}.")
    if field.kind == "whole" and not number.is_integer():
        raise UserError(f"{quoted(value)} is not possible. Give a whole number.")
    return int(number) if field.kind == "whole" else round(number, 2) if field.kind == "money" else number


def parse_home(known: Sequence[Field], typed: Typed, *, whole: bool = True) -> dict[str, Any]:
    """A kind of home implies its class, and a class displaces a kind."""
    values = parse_fields(known, typed, whole=whole)
    if values.get("home_type"):
        values["segment"] = SEGMENT_OF[values["home_type"]]
    elif values.get("segment"):
        values["home_type"] = None
    return values


def parse_details(typed: Typed, old: Details | None = None) -> Details:
    """`old` with what was typed changed. An empty value takes one away."""
    shares = {key: typed[key] for key in _OF_THE_PRICE if is_share(typed.get(key))}
    values = parse_home(fields.DETAILS, {key: typed[key] for key in typed if key not in shares}, whole=old is None)
    if old and old.home_type and values.get("home_type", True) is None:
        values.setdefault("segment", None)
    for name, days in CONDITIONS.items():  # a condition changed since is newer than the date copied for it
        if old and values.get(days, getattr(old, days)) != getattr(old, days):
            own = f"{name}_due"
            values[own] = values[own] if values.get(own) != getattr(old, own) and own in values else None
    values = dict(old or ()) | values
    mistakes = {}
    for key in _OF_THE_PRICE:
        try:
            values[key] = parse_down(shares[key], values["price"]) if key in shares else values.get(key)
        except UserError:
            mistakes[key] = f"{quoted(shares[key])} is not possible. Give dollars, or a share from 0% to 100%."
        if (values.get(key) or 0) > values["price"]:
            mistakes[key] = f"It is more than the price, {dollars(values['price'])}. Correct one of the two."
        elif key != "credit" and 0 < (values.get(key) or 0) <= 100:
            mistakes[key] = f"That looks too small. For {values[key]:g} percent, write {values[key]:g}%."
    details = Details(**values)
    if mistakes := mistakes | impossible_dates(details):
        raise FieldError(mistakes)
    return details


def parse_cover(typed: Typed) -> InsuranceQuote:
    return InsuranceQuote(**parse_fields(fields.COVER, typed))


def parse_finding(typed: Typed) -> Finding:
    finding = Finding(**parse_fields(fields.FINDING, typed))
    if finding.high is not None and (finding.low or 0) > finding.high:
        raise FieldError({"high": "The top of the range is below its bottom. Swap the two."})
    return finding
