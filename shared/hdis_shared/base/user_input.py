"""Numbers, dates and yes or no, as people type them."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from hdis_shared.base.errors import FieldError, UserError, by_field, quoted
from hdis_shared.base.text import plain_words

__all__ = ["FieldError", "by_field", "quoted"]

Period = Literal["month", "year"]

MAX_LENGTH = 60  # characters in one number

_SCALES = {"k": 1_000, "thousand": 1_000, "m": 1_000_000, "mil": 1_000_000, "million": 1_000_000}
_MONTHS = {"month": 1, "year": 12}
_YES, _NO = {"true", "yes", "y", "on", "1"}, {"false", "no", "n", "off", "0"}
_SIGNS = {"$": r"(?:cad?|c) ?\$|\$ ?cad|\$|cad|dollars?", "%": r"%|per ?cent"}
_EXAMPLES = {"$": "in dollars, like 650000 or 1250.50", "%": "in percent, like 4.5"}
_PERIOD_WORD = r"(?:(?P<month>monthly|months?|mths?|mos?)|(?P<year>yearly|annually|annum|years?|yrs?|y))\.?"
_PERIOD = re.compile(rf" ?(?:/|per |a |each |-)? ?{_PERIOD_WORD}$")
# A comma before three digits marks thousands. Before one or two it can only be a decimal comma.
_NUMBER = re.compile(
    r"(?P<sign>[-+]?) ?(?P<whole>[1-9]\d{0,2}(?P<groups>(?:[,_ ]\d{3})+)|\d+|(?=\.\d))"
    rf"(?:\.(?P<point>\d*)|,(?P<comma>\d\d?))? ?(?P<scale>{'|'.join(_SCALES)})?",
    re.ASCII,
)
_DATE_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


def parse_number(value: object, unit: str = "", period: Period | None = None) -> float:
    """650000, $ 650,000, 650k, 4,25%, $2,400/month or 5 years.

    `unit` is the one sign that may come with it: "$" or "%". With a unit, `period` is what the amount is for; with
    none, it is what the number counts. A value typed in the other period is converted.
    """
    example = _EXAMPLES.get(unit, "like 5 or 1.5")
    if isinstance(value, int | float) and not isinstance(value, bool):
        if not abs(value) < 1e15:
            raise UserError(f"That number is too large, or not finite. Write it {example}.")
        return float(value)
    text, factor = _without_period(plain_words(str(value)[: MAX_LENGTH + 1]), unit, period)
    match = _NUMBER.fullmatch(re.sub(_SIGNS[unit], "", text, count=1).strip() if unit else text)
    if not match or len(str(value)) > MAX_LENGTH or (unit != "$" and (match["scale"] or match["groups"])):
        raise UserError(f"{quoted(value)} is not a number that fits here. Write it {example}.")
    digits = f"{match['sign']}0{re.sub('[,_ ]', '', match['whole'])}.{match['point'] or match['comma'] or 0}"
    return float(Decimal(digits) * _SCALES.get(match["scale"], 1) * factor)


def _without_period(text: str, unit: str, period: Period | None) -> tuple[str, Decimal]:
    found = _PERIOD.search(text)
    if not (period and found):
        return text, Decimal(1)
    typed, wanted = Decimal(_MONTHS["month" if found["month"] else "year"]), _MONTHS[period]
    return text[: found.start()], wanted / typed if unit else typed / wanted


def parse_share(value: object) -> float:
    """0.5, 50%, 1/2 or half."""
    text = plain_words(str(value)) if isinstance(value, str) else ""
    if text in (words := {"none": 0.0, "half": 0.5, "all": 1.0}):
        return words[text]
    if fraction := re.fullmatch(r"(\d{1,3}) ?[/\N{FRACTION SLASH}] ?([1-9]\d{0,2})", text):
        return int(fraction[1]) / int(fraction[2])
    return parse_number(text, "%") / 100 if re.search(_SIGNS["%"], text) else parse_number(value)


def parse_yes(text: str) -> bool:
    word = text.strip().lower()
    if word not in _YES | _NO:
        raise UserError(f"{quoted(text)} is neither yes nor no. Write one of the two.")
    return word in _YES


def parse_date(value: object) -> date:
    """2027-03-15, 15 March 2027 or Mar 15, 2027. Never 03/04/2027, which Canadians read both ways."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    text = plain_words(re.sub("[,.]", " ", str(value)))
    for form in _DATE_FORMS:
        try:
            return datetime.strptime(text, form).date()  # noqa: DTZ007
        except ValueError:
            continue
    raise UserError(f"{quoted(value)} is not a date. Write it like 2027-03-15.")
