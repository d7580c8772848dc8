"""What agents' lists and MLS exports call the columns of a file of sales."""

import re
from collections.abc import Mapping
from functools import lru_cache

from hdis_shared.base.errors import UserError, nearest
from hdis_shared.tables.grid import Cell, slug

# Where a file has several of one line, the first is read: the day of the sale, say, before the day that it closed.
_NAMES = {
    "date": "purchase contract date, sold date, date sold, sale date, date of sale, pending date, cd, date, sold on, "
    "close date, closing date",
    "price": "close price, sold price, price sold, sale price, sales price, selling price, sp dol, sold, price",
    "list_price": "list price, lp dol, listing price, asking price, list, asking, listed, price listed",
    "id": "id, home id, property id, pin, parcel, roll number",
    "address": "address, unparsed address, full address, street address, property address, addr",
    "unit": "unit, unit number, apt num, apt unit, suite",
    "place": "place, municipality district, district, municipality, city, town, community, neighbourhood",
    "segment": "segment, property sub type, type own1 out, home type, house type, property type, type, class",
    "floor_area": "floor area, living area, living area range, apx sqft, approx sqft, sqft, house area, sqft living, "
    "square feet, square footage, approx square footage, sf, size",
    "lot_area": "lot area, lot size area, lot size, lot sqft, sqft lot, lot",
    "frontage": "frontage, lot front, lot width, front ft",
    "depth": "depth, lot depth",
    "bedrooms": "bedrooms above grade, bedrooms, br, beds, bed, bedroom, bedrooms total, bdrms",
    "dens": "bedrooms below grade, br plus",
    "bathrooms": "bathrooms, bathrooms total integer, washrms, washrooms, baths, bath, bathroom, bath tot, wr",
    "year_built": "year built, yr built, built, approximate age, apx age, age",
    "parking": "parking, parking total, parking spaces, park spcs, tot park spcs",
    "condo_fee": "condo fee, condo fees, maint, maintenance, maintenance fee, maint fee, association fee",
    "latitude": "latitude, lat",
    "longitude": "longitude, long, lon, lng",
    "transaction": "transaction, transaction type, sale lease, s r",
    "status": "status, mls status, standard status, last status, lsc",
}
COLUMNS = tuple(_NAMES)
_UNIT = re.compile(r"\s*[(\[].*[)\]]\s*$|[ _](?:m2|m\u00b2|sqm|sq ?ft|acres)$", re.I)
_SQUARE_FEET = {r"m2|sq_?m|square_met": 10.7639, r"acre": 43_560.0}


def _key(heading: Cell) -> str:
    return slug(heading).replace("_", "")


_KNOWN = {_key(name): (ours, rank) for ours, names in _NAMES.items() for rank, name in enumerate(names.split(","))}


@lru_cache(4096)
def _meaning(heading: Cell) -> tuple[str, int] | None:
    return _KNOWN.get(_key(heading)) or _KNOWN.get(_key(_UNIT.sub("", str(heading)[:100])))


def square_feet(heading: Cell) -> float:
    """In one of the column's units."""
    return next((feet for unit, feet in _SQUARE_FEET.items() if re.search(unit, slug(heading))), 1.0)


def check_mapping(mapping: Mapping[str, str]) -> None:
    for ours in mapping:
        if ours not in COLUMNS:
            raise UserError(f"'{ours}' is not a column that we read. {nearest(ours, COLUMNS)}")


def positions(cells: list[Cell], mapping: Mapping[str, str]) -> dict[str, list[int]]:
    """Where each of our columns is in a header: two places if it has two equal claims. `mapping` is ours to theirs."""
    mapped = {_key(theirs) or theirs: (ours, -1) for ours, theirs in mapping.items()}
    claims: dict[str, dict[int, list[int]]] = {}
    for at, cell in enumerate(cells):
        meaning = (mapped and mapped.get(_key(cell) or str(cell))) or _meaning(cell)
        if meaning and (meaning[1] < 0 or meaning[0] not in mapping):
            claims.setdefault(meaning[0], {}).setdefault(meaning[1], []).append(at)
    return {ours: ranks[min(ranks)] for ours, ranks in claims.items()}
