"""What people call our columns, home types and places."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from hdis_shared.base.errors import UserError
from hdis_shared.data.library import COUNTRIES, is_synthetic
from hdis_shared.data.place_months import FIGURES
from hdis_shared.data.places import HOME_TYPES, Place, find_place, home_type_named, place_named
from hdis_shared.data.series import LIBRARY, SEGMENT_LABELS, SEGMENTS, SERIES
from hdis_shared.tables.grid import CellValue, slug

PROVENANCE = ("released", "vintage", "source", "source_place")
VALUES = tuple(dict.fromkeys((*SERIES, *FIGURES, LIBRARY)))
COLUMNS = ("date", "segment", "area", *PROVENANCE, *SERIES, LIBRARY)
_LIKENESS, _SLIP = 0.8, 0.85


def _key(cell: CellValue) -> str:
    return slug(cell).replace("_", "")


_COLUMNS = {_key(name): name for name in (*COLUMNS, *VALUES)} | {
    _key(alias): name
    for name, aliases in {
        "date": ("month", "period", "quarter", "year", "mois", "annee"),
        "segment": ("home type", "property type", "housing type", "dwelling type"),
        "released": ("release date",),
        "days_on_market": ("dom", "ldom", "avg ldom"),
        "sale_to_list_pct": ("sale to list", "sale to list ratio", "sp/lp", "avg sp/lp"),
        "price_cut_pct": ("price cut", "price cuts"),
        "benchmark_price_sa": ("seasonally adjusted benchmark price",),
        "median_price": ("med price",),
        "average_price": ("avg price",),
    }.items()
    for alias in aliases
}
_PLACE_HEADING = re.compile(
    "(?:trr?eb|mls|market|sub)?"
    "(?:area|region|place|municipality|municipalite|city|ville|town|district|county|borough|location|market|board|cma"
    "|geo|geography|community|neighbou?rhood)+(?:name|code|derived)?"
)
_SEGMENTS: dict[str, str] = {
    _key(name): segment
    for segment in SEGMENTS
    for single in (segment, SEGMENT_LABELS[segment][:-1])
    for name in (single, f"{single}s")
} | dict.fromkeys(("house", "houses", "singlefamily"), "freehold")


def column_name(cell: CellValue) -> str | None:
    """Our name for a heading. A unit in brackets, as in "Rent ($)", is ignored."""
    key = _key(re.sub(r"\s*[(\[](?:\$|%|cad|days|count|units)[)\]]\s*$", "", str(cell)[:200], flags=re.I))
    return _COLUMNS.get(key) or ("area" if _PLACE_HEADING.fullmatch(key) else None)


def is_year(heading: CellValue) -> bool:
    return _key(heading) in {"year", "annee"}


def too_like_ours(heading: CellValue) -> bool:
    """Passing over such a column could drop a series unnoticed."""
    return bool(get_close_matches(slug(heading), COLUMNS, n=1, cutoff=_LIKENESS))


def slip_for(cell: CellValue, names: Iterable[str]) -> str | None:
    """The name that this is one slip of the finger from. Mere likeness is no hint: a house is not a townhouse."""
    word = slug(cell)
    near = [name for name in names if abs(len(name) - len(word)) <= 1]
    return next(iter(get_close_matches(word, near, n=1, cutoff=_SLIP)), None)


def is_header(cells: list[CellValue]) -> bool:
    names = {column_name(cell) for cell in cells}
    return "date" in names and any(name in VALUES for name in names)


def home_kind(cell: CellValue) -> str:
    """A segment, or else one of Market Watch's home types. Raises ValueError."""
    if kind := _SEGMENTS.get(_key(cell)) or home_type_named(str(cell)):
        return kind
    kinds = list(dict.fromkeys((*SEGMENTS, *HOME_TYPES)))
    meant = slip_for(cell, kinds)
    raise ValueError("is unknown. " + (f"Did you mean '{meant}'?" if meant else f"Write one of: {', '.join(kinds)}"))


def country(cell: CellValue) -> str:
    """Raises ValueError."""
    if str(cell).upper() in COUNTRIES:
        return str(cell).upper()
    if is_synthetic(str(cell)):
        return str(cell)
    raise ValueError(f"is not a country of the library. Write one of: {', '.join(COUNTRIES)}")


def place(cell: CellValue) -> Place:
    """Raises ValueError."""
    if found := place_named(str(cell)):
        return found
    try:
        whole = find_place(str(cell))
    except UserError as error:
        raise ValueError(f"is unknown. {error}".rstrip(".")) from None
    raise ValueError(f"is only a part of {whole.name}. If these are the figures for all of it, write '{whole.name}'")
