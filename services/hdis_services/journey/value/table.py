"""Homes as columns of numbers, so that thousands can be valued at once. NaN is what is not known."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hdis_shared.property.sales import Sale

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Benchmark = Callable[[date], float]  # the log of the benchmark price on a day
_KM_PER_DEGREE = 111.2
_STREETS = {"street": "st", "avenue": "ave", "road": "rd", "drive": "dr", "boulevard": "blvd", "crescent": "cres"}
_STREETS |= {"court": "crt", "ct": "crt", "east": "e", "west": "w", "north": "n", "south": "s"}
_STREETS |= dict.fromkeys(("unit", "suite", "apt"), "")


def plain_address(address: str | None) -> str | None:
    """The same for "Unit 5, 12 Main Street" and "12 Main St #5"."""
    words = (_STREETS.get(word, word) for word in re.findall(r"\w+", (address or "").casefold()))
    return " ".join(sorted(filter(None, words))) or None


@dataclass(frozen=True)
class Table:
    """A row for each home, or a row of neighbours for each. Names are coded as numbers, and 0 is unknown."""

    row: Ints
    day: Floats
    log_price: Floats
    benchmark: Floats
    north: Floats  # kilometres
    east: Floats
    size: Floats  # the log of the area, as is the lot
    lot: Floats
    bedrooms: Floats
    bathrooms: Floats
    age: Floats  # the year built
    parking: Floats
    segment: Ints
    place: Ints
    id: Ints
    address: Ints

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


def in_order(sales: Iterable[Sale]) -> list[Sale]:
    """By date. The order of a file's rows must not decide which of two equal comparables is taken."""
    return sorted(sales, key=lambda s: (s.date, s.id or "", s.address or "", s.floor_area or 0, s.price))


def table_of(sales: Sequence[Sale], benchmark: Benchmark | None = None) -> Table:
    def column(name: str) -> Floats:
        return np.array([getattr(sale, name) for sale in sales], dtype=float)

    latitude = column("latitude")
    known = latitude[~np.isnan(latitude)]
    return Table(
        row=np.arange(len(sales)),
        day=np.array([sale.date.toordinal() for sale in sales], dtype=float),
        log_price=np.log(column("price")),
        benchmark=np.array([benchmark(sale.date) if benchmark else np.nan for sale in sales]),
        north=latitude * _KM_PER_DEGREE,
        east=column("longitude") * _KM_PER_DEGREE * np.cos(np.radians(known[0] if known.size else 0)),
        size=np.log(column("floor_area")),
        lot=np.log(column("lot_area")),
        bedrooms=column("bedrooms"),
        bathrooms=column("bathrooms"),
        age=column("year_built"),
        parking=column("parking"),
        segment=_coded(sale.segment for sale in sales),
        place=_coded(sale.place and sale.place.casefold() for sale in sales),
        id=_coded(sale.id for sale in sales),
        address=_coded(sale.address and plain_address(sale.address) for sale in sales),
    )


def _coded(names: Iterable[Hashable]) -> Ints:
    codes: dict[Hashable, int] = {}
    return np.array([codes.setdefault(name, len(codes) + 1) if name else 0 for name in names], dtype=np.int64)
