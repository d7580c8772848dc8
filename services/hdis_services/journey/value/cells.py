"""A home's features as listings write them: "700-799", "25 x 120", "2+1". Each reader raises ValueError."""

import re
from datetime import date

from hdis_shared.property.sales import HomeClass
from hdis_shared.tables.grid import Cell
from hdis_shared.tables.numbers import parse_number
from hdis_shared.tables.periods import Order, parse_when

OPEN_ENDED = 0.1  # "< 700" is taken as a tenth less, and "5000 +" as a tenth more
YEARS = range(1990, 2100)
_PLAIN = re.compile(r"[\d.,]+(?:[eE][-+]?\d+)?")
_RANGE = re.compile(r"(?<=\d)\s*(?:[-\u2010-\u2015]|to)\s*(?=\d)")
_FEET = re.compile(r"sq\.?\s*f(?:ee)?t\.?|square feet|sf\b|ft\.?[2\u00b2]?|feet")
_OTHER_UNITS = {r"\s*(?:m[2\u00b2]|sq\.?\s*m\.?)$": 10.7639, r"\s*ac(?:res?)?$": 43_560.0}
_CLASSES: dict[str, HomeClass] = {
    r"town|twnh|\brow": "townhouse",
    r"condo|apartment|\bapt\b|loft|co-?op": "condo",
    r"detached|semi|house|freehold|single|link|bungalow|plex": "freehold",
}


def money(cell: Cell, mark: str | None = None) -> float:
    if isinstance(cell, str) and (scale := {"k": 1e3, "m": 1e6}.get(cell[-1:].lower())):
        return round(parse_number(cell[:-1], mark, large=False) * scale, 2)
    return parse_number(cell, mark, large=True)


def area(cell: Cell, mark: str | None = None) -> float:
    if not isinstance(cell, str) or _PLAIN.fullmatch(cell):
        return parse_number(cell, mark, large=True)
    text = _FEET.sub("", cell.lower()).strip()
    for unit, feet in _OTHER_UNITS.items():
        if re.search(unit, text):
            return round(parse_number(re.sub(unit, "", text), mark, large=False) * feet)
    if len(sides := re.split(r"[x\u00d7]", text)) == 2:
        return round(parse_number(sides[0], mark, large=False) * parse_number(sides[1], mark, large=False))
    bare = text.strip("<>+ ")
    ends = [parse_number(end, mark, large=True) for end in _RANGE.split(bare, maxsplit=1)]
    if text.startswith("<") or ends[0] == 0:
        return round(ends[-1] * (1 - OPEN_ENDED))
    return round(ends[0] * (1 + OPEN_ENDED)) if bare != text else round(sum(ends) / len(ends))


def rooms(cell: Cell, mark: str | None = None) -> float:
    """In "2+1" the extra is a den or a basement room, and counts as half."""
    if not isinstance(cell, str) or _PLAIN.fullmatch(cell):
        return parse_number(cell, mark, large=False)
    text = re.sub(r"\s*(?:bed|bath|br)\w*", "", re.sub("studio|bachelor", "0", cell.lower()))
    main, _, extra = text.replace("den", "1").partition("+")
    return parse_number(main, mark, large=False) + parse_number(extra.strip() or "0", mark, large=False) / 2


def year_or_age(cell: Cell, mark: str | None = None) -> float:
    """A year, or an age such as "New", "6-15" or "100+"."""
    if isinstance(cell, date):
        raise ValueError("is a date, which a spreadsheet may have made of an age such as 6-15. Write the year built")
    ends = _RANGE.split(str(cell).lower().replace("new", "0").strip("+ "), maxsplit=1)
    return sum(parse_number(end, mark, large=True) for end in ends) / len(ends)


def day(cell: Cell, order: Order | None = None) -> date:
    try:
        when = parse_when(cell, order)
    except ValueError:
        raise ValueError("is not a day that can be read in just one way. Write it like 2026-04-20") from None
    if when.step != "day" or when.start.year not in YEARS:
        raise ValueError(f"is not a day from {YEARS[0]} to {YEARS[-1]}. Write it like 2026-04-20")
    return when.start


def home_class(text: str) -> HomeClass | None:
    return next((name for words, name in _CLASSES.items() if re.search(words, text, re.I)), None)
