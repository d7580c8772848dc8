"""What agents' lists and MLS exports call the columns of a file of sales."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from hdis_services.journey.value.cells import ACRE, SQUARE_METRE
from hdis_shared.tables.grid import CellValue, slug

# Where a file has several of one line, the first is read: the day of the sale, say, before the day that it closed.
_NAMES = {
    "date": "purchase contract date, sold date, date sold, sale date, date of sale, pending date, cd, date, sold on, "
    "close date, closing date",
    "price": "close price, sold price, price sold, sale price, sales price, selling price, sp dol, sold for, "
    "sold at, final price, purchase price, sp, sold, price",
    "list_price": "list price, lp dol, listing price, asking price, listed price, price listed, listed for, list, "
    "asking, lp, listed",
    "address": "address, unparsed address, full address, street address, property address, addr",
    "street_number": "street number, st#, street no, st num, st no, house number",
    "street": "street name, st name, street",
    "street_type": "street type, street suffix, abbr, st sfx",
    "street_direction": "street direction, street dir suffix, dir, st dir",
    "unit": "unit, unit number, unit no, apt num, apt no, apt unit, apt#, suite",
    "community": "community, city region, neighbourhood, neighborhood, subdivision name, location",
    "district": "municipality district, district, mls district",
    "place": "place, municipality, city, town",
    "home_type": "property sub type, type own1 out, home type, house type, segment, property type, type, class",
    "floor_area": "floor area, living area, living area range, apx sqft, approx sqft, sqft, house area, sqft living, "
    "square feet, square footage, approx square footage, building area total, sf, size",
    "lot_area": "lot area, lot size area, lot size, lot sqft, sqft lot, lot size dimensions, lot",
    "frontage": "frontage, lot front, lot width, front ft",
    "depth": "depth, lot depth",
    "bedrooms": "bedrooms above grade, bedrooms, br, beds, bed, bedroom, bedrooms total, bdrms, bdrm, bd",
    "dens": "bedrooms below grade, br plus, den, dens",
    "bathrooms": "bathrooms, bathrooms total integer, washrms, washrooms, baths, bath, bathroom, bath tot, wr, bth, ba",
    "year_built": "year built, yr built, built, approximate age, approx age, apx age, age",
    "parking": "parking, parking total, parking spaces, tot park spcs, park spcs, park, pkg, garage spaces, garage",
    "property_tax": "property tax, property taxes, tax annual amount, annual tax, annual taxes, taxes, tax",
    "condo_fee": "condo fee, condo fees, maint, maintenance, maintenance fee, maintenance fees, maint fee, "
    "association fee, hoa month, hoa",
    "latitude": "latitude, lat",
    "longitude": "longitude, long, lon, lng",
    "listing": "mls#, mls number, mls no, ml num, listing key, listing id",
    "id": "id, home id, property id, pin, parcel, roll number",
    "transaction": "transaction, transaction type, sale lease, s r, sale type",
    "status": "lsc, last status, mls status, standard status, status, home status, listing status",
}
COLUMNS = tuple(_NAMES)
_AREAS = ("floor_area", "lot_area")
_ASIDE = re.compile(r"\s*[(\[].*[)\]]\s*$")
_AREA_UNIT = re.compile(r"[ _](?:m2|m\u00b2|sqm|sq ?ft|acres)$", re.I)
_RATIO = re.compile(r"%|(?:/|\bper\b)\s*(?:sq|sf\b|f(?:oo)?t|m[2\u00b2])|psf", re.I)
_SQUARE_FEET = {r"m2|sq_?m|square_met": SQUARE_METRE, r"acre": ACRE}


class Claim(NamedTuple):
    meaning: str
    rank: int  # the lowest is read, and a buyer's own word is below zero


def key(heading: CellValue) -> str:
    return slug(heading).replace("_", "") or str(heading)


_KNOWN = {key(name): Claim(ours, rank) for ours, names in _NAMES.items() for rank, name in enumerate(names.split(","))}
BARE_PRICE = _KNOWN["price"]  # which may be the asking price


@lru_cache(4096)
def _usual_claim(heading: str) -> Claim | None:
    if _RATIO.search(heading):
        return None
    area = _KNOWN.get(key(_AREA_UNIT.sub("", heading)))
    named = _KNOWN.get(key(heading)) or _KNOWN.get(key(_ASIDE.sub("", heading)))
    return named or (area if area and area.meaning in _AREAS else None)


def claims(header: Sequence[CellValue], said: Mapping[str, str | None]) -> dict[int, Claim]:
    """What each column may mean, by its position. `said` gives the meaning of any heading."""
    meanings = {key(heading): meaning and Claim(meaning, -1) for heading, meaning in said.items()}
    found = (meanings.get(key(cell), _usual_claim(cell)) for cell in (str(cell)[:100] for cell in header))
    return {at: claim for at, claim in enumerate(found) if claim}


def square_feet(heading: CellValue) -> float:
    """In one of the column's units."""
    return next((feet for unit, feet in _SQUARE_FEET.items() if re.search(unit, slug(heading))), 1.0)
