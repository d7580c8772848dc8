"""What people call our columns, segments and areas."""

import re
from difflib import get_close_matches

from hdis_shared.base.errors import nearest
from hdis_shared.data.series import AREA_LABELS, AREAS, SEGMENT_LABELS, SEGMENTS, SERIES
from hdis_shared.tables.grid import Cell, slug

PROVENANCE = ("released", "vintage", "source", "source_place")
COLUMNS = ("date", "segment", "area", *PROVENANCE, *SERIES)
_TYPO_LIKENESS = 0.8


def _key(cell: Cell) -> str:
    return slug(cell).replace("_", "")


_COLUMNS = {_key(name): name for name in COLUMNS} | {
    _key(alias): name
    for name, aliases in {
        "date": ("month", "period", "quarter", "year"),
        "segment": ("home type", "property type"),
        "area": ("region",),
        "released": ("release date",),
        "days_on_market": ("dom", "ldom", "avg ldom"),
        "sale_to_list_pct": ("sale to list", "sale to list ratio", "sp/lp", "avg sp/lp"),
        "price_cut_pct": ("price cut", "price cuts"),
        "benchmark_price_sa": ("seasonally adjusted benchmark price",),
    }.items()
    for alias in aliases
}
_VALUES: dict[str, dict[str, str]] = {
    "segment": {_key(n): s for s in SEGMENTS for n in (s, f"{s}s", SEGMENT_LABELS[s], SEGMENT_LABELS[s][:-1])}
    | {"apartment": "condo", "composite": "all", "allhometypes": "all"},
    "area": {_key(n): a for a in AREAS for n in (a, f"{a} region", AREA_LABELS[a].removeprefix("the "))}
    | {"greatertoronto": "gta", "greatertorontoarea": "gta", "alltrrebareas": "gta"},
}


def column_name(cell: Cell) -> str | None:
    """Our name for a heading. A unit in brackets, as in "Rent ($)", is ignored."""
    without_unit = re.sub(r"\s*[(\[](?:\$|%|cad|days|count|units)[)\]]\s*$", "", str(cell), flags=re.I)
    return _COLUMNS.get(_key(without_unit))


def misspelt(cell: Cell) -> str | None:
    """The column that an unknown heading is too like to be ignored."""
    return next(iter(get_close_matches(slug(cell), COLUMNS, n=1, cutoff=_TYPO_LIKENESS)), None)


def is_header(cells: list[Cell]) -> bool:
    names = {column_name(cell) for cell in cells}
    return "date" in names and len(cells) > 1 and any(name in SERIES for name in names)


def choice(column: str, cell: Cell) -> str:
    """A segment or an area. Raises ValueError."""
    known = _VALUES[column]
    if _key(cell) not in known:
        raise ValueError(f"is unknown. {nearest(str(cell), SEGMENTS if column == 'segment' else AREAS).rstrip('.')}")
    return known[_key(cell)]
