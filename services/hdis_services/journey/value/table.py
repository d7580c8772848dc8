"""Homes as columns of numbers, so that thousands can be valued at once. NaN is what is not known."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hdis_services.journey.value.listing_words import Address, address_parts
from hdis_shared.data.places import PLACES, Locality, locality_named
from hdis_shared.property.sales import Dwelling, Sale
from hdis_shared.tables.grid import slug

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
_KM_PER_DEGREE = 111.2
_is_a_place = lru_cache(4096)(locality_named)
_BITS = {id: 1 << bit for bit, id in enumerate(id for id, place in PLACES.items() if place.in_toronto)}


class Site(NamedTuple):
    """Where names put a home."""

    region: str | None = None
    town: str | None = None
    sides: int = 0  # of Toronto, that it may be in: a bit for each of west, central and east
    districts: int = 0  # likewise
    community: str | None = None


@lru_cache(4096)
def site_of(place: str | None, community: str | None) -> Site:
    """A place that we do not know is taken for a town elsewhere."""
    found = locality_named(place or community or "")
    if found is None:
        return Site(town=place and slug(place), community=community and slug(community))
    found = Locality(found.place, community or found.community) if place else found
    leaves = [PLACES[id] for id in found.leaves]
    regions, towns = ({leaf.lineage[-2].id for leaf in leaves}, {"toronto" if p.in_toronto else p.id for p in leaves})
    districts = [leaf for leaf in leaves if leaf.in_toronto]
    return Site(
        region=regions.pop() if len(regions) == 1 else None,
        town=towns.pop() if len(towns) == 1 else None,
        sides=sum({_BITS[leaf.lineage[1].id] for leaf in districts}),
        districts=sum(_BITS[leaf.id] for leaf in districts),
        community=slug(found.neighbourhood or ""),
    )


def _place_in(address: str | None) -> str | None:
    """As in "12 Main St, Brampton, ON L6V 1A1"."""
    return next((part for part in (address or "").split(",")[1:] if _is_a_place(part)), None)


@dataclass(frozen=True)
class SalesTable:
    """A row for each home, or a row of neighbours for each. Names are coded as numbers, and 0 is unknown."""

    row: Ints
    log_price: Floats
    day: Floats
    north: Floats  # kilometres
    east: Floats
    size: Floats  # the log of the area, as are the lot, the tax and the fee of theirs
    lot: Floats
    tax: Floats
    fee: Floats
    bedrooms: Floats
    den: Floats
    bathrooms: Floats
    age: Floats  # the year built
    parking: Floats
    segment: Ints
    home_type: Ints
    apartment: Mask
    region: Ints
    town: Ints
    sides: Ints
    districts: Ints
    community: Ints
    street: Ints
    building: Ints
    address: Ints
    id: Ints

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


def in_order(sales: Iterable[Sale]) -> list[Sale]:
    """By date. The order of a file's rows must not decide which of two equal comparables is taken."""
    return sorted(sales, key=lambda s: (s.date, s.id or "", s.address or "", s.floor_area or 0, s.price))


def table_of(sales: Sequence[Sale]) -> SalesTable:
    def column(name: str) -> Floats:
        """In single precision, which halves the time to compare every home with every sale."""
        return np.array([getattr(sale, name) for sale in sales], dtype=np.float32)

    def logs(name: str) -> Floats:
        return np.log(np.where((amounts := column(name)) > 0, amounts, np.nan))

    latitude, bedrooms = column("latitude"), column("bedrooms")
    known = latitude[~np.isnan(latitude)]
    sites = [site_of(sale.place or _place_in(sale.address), sale.community) for sale in sales]
    addresses = [address_parts(sale.address or "") for sale in sales]
    return SalesTable(
        row=np.arange(len(sales)),
        log_price=np.log([sale.price for sale in sales]),
        day=np.array([sale.date.toordinal() for sale in sales], dtype=np.float32),
        north=latitude * _KM_PER_DEGREE,
        east=column("longitude") * float(_KM_PER_DEGREE * np.cos(np.radians(known[0] if known.size else 0))),
        size=logs("floor_area"),
        lot=logs("lot_area"),
        tax=logs("property_tax"),
        fee=logs("condo_fee"),
        bedrooms=np.floor(bedrooms),
        den=np.ceil(bedrooms % 1),
        bathrooms=column("bathrooms"),
        age=column("year_built"),
        parking=column("parking"),
        segment=_coded(sale.segment for sale in sales),
        home_type=_coded(sale.home_type for sale in sales),
        apartment=np.array([sale.segment == "condo" for sale in sales], dtype=bool),
        region=_coded(site.region for site in sites),
        town=_coded(site.town for site in sites),
        sides=np.array([site.sides for site in sites], dtype=np.int64),
        districts=np.array([site.districts for site in sites], dtype=np.int64),
        community=_coded(site.community for site in sites),
        street=_coded(address.street for address in addresses),
        building=_coded(address.number and (address.number, address.street) for address in addresses),
        address=_coded(map(_one_home, sales, addresses)),
        id=_coded(sale.id for sale in sales),
    )


def _one_home(home: Dwelling, address: Address) -> Address | None:
    """A street names no one home, and nor does a condo's address without its unit."""
    shared = home.segment == "condo" or home.home_type == "condo_townhouse"
    return address if address.number and (address.unit or not shared) else None


def _coded(names: Iterable[Hashable]) -> Ints:
    codes: dict[Hashable, int] = {}
    return np.array([codes.setdefault(name, len(codes) + 1) if name else 0 for name in names], dtype=np.int32)
