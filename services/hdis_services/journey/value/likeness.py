"""Which sales may be compared with a home, and how unlike it each is. No price is read here."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hdis_services.journey.value.table import Floats, Ints, Mask, SalesTable
from hdis_shared.property.sales import Likeness

WINDOW_DAYS = 540
FEWEST = 3
POOL = 100  # the sales whose prices may move the adjustments
# One unit of unlikeness is any of these. A difference that is not known counts as one unit.
NEXT_DOOR_KM, SIZE_RATIO, LOT_RATIO, YEARS, DAYS, TAX_RATIO = 0.3, 0.3, 0.6, 15.0, 120.0, 0.5
MOST_UNITS = 3.0  # of lot, age or tax, where a larger gap says no more
# What a unit of these counts, beside the weights that can be learned.
TAX, FEE, BEDROOM, BATHROOM, OTHER_BUILDING = 0.4, 0.2, 0.1, 0.03, 0.1
# How far apart two homes are taken to be, in kilometres, when only names place them.
IN_COMMUNITY, IN_DISTRICT, IN_TOWN, NOT_KNOWN, NEXT_DISTRICT, ELSEWHERE = 0.7, 1.5, 3.0, 4.0, 6.0, 20.0
FAR_KM = 10.0
MOST_SIZE_RATIO, MOST_BEDROOMS = 1.6, 2  # a sale that differs by more is not alike
# Sales come in rings, and a wider ring is used only when those inside it hold too few.
OTHER_COMMUNITY, OTHER_DISTRICT, UNLIKE, FAR = 1, 2, 4, 8
_RING = 50.0  # more than any unlikeness
_AT_ONCE = 60_000  # pairs; more would fall out of the processor's cache


class Neighbours(NamedTuple):
    """For each home, rows of the sales from the most alike. `gaps` is their unlikeness, infinite where they run out."""

    rows: Ints
    gaps: Floats
    rings: Ints  # negative where no sale is eligible


def _same(mine: Ints, theirs: Ints) -> Mask:
    same: Mask = np.where(mine > 0, mine, -1) == theirs
    return same


def _differ(mine: Ints, theirs: Ints) -> Mask:
    differ: Mask = (mine != theirs) & (mine > 0) & (theirs > 0)
    return differ


def _disjoint(mine: Ints, theirs: Ints) -> Mask:
    disjoint: Mask = (np.where(mine > 0, mine, -1) & np.where(theirs > 0, theirs, -1)) == 0
    return disjoint


def same_home(home: SalesTable, sales: SalesTable) -> Mask:
    return _same(home.id, sales.id) | _same(home.address, sales.address) & ~_differ(home.town, sales.town)


def eligible(home: SalesTable, sales: SalesTable) -> Mask:
    """A sale that names no class is taken to be of the home's, as in a list that an agent chose for it."""
    timely = (sales.day < home.day) & (sales.day >= home.day - WINDOW_DAYS)
    return timely & ~_differ(home.segment, sales.segment) & ~same_home(home, sales)


def tax_gap(home: SalesTable, sales: SalesTable) -> Floats:
    """Each municipality has its own rate, so taxes compare only within one."""
    return np.where(_differ(home.town, sales.town), np.nan, home.tax - sales.tax)


def _by_names(home: SalesTable, sales: SalesTable) -> tuple[Floats, Ints]:
    far = _differ(home.region, sales.region) | _differ(home.town, sales.town) | _disjoint(home.sides, sales.sides)
    other_district = _disjoint(home.districts, sales.districts)
    same_place = _same(home.town, sales.town) & (home.districts == sales.districts)
    kilometres = np.where(same_place, np.where(np.bitwise_count(home.districts) == 1, IN_DISTRICT, IN_TOWN), NOT_KNOWN)
    kilometres = kilometres.astype(np.float32)
    other_community = _differ(home.community, sales.community)
    kilometres[other_community] *= 2
    kilometres[other_district] = NEXT_DISTRICT
    kilometres[_same(home.community, sales.community)] = IN_COMMUNITY
    kilometres[_same(home.street, sales.street)] /= 2
    kilometres[far] = ELSEWHERE
    return kilometres, np.where(other_district, np.int8(OTHER_DISTRICT), other_community)


def apart(home: SalesTable, sales: SalesTable) -> tuple[Floats, Ints]:
    """In kilometres, and in rings: by coordinates where both have them, and else by names."""
    kilometres = np.sqrt((home.north - sales.north) ** 2 + (home.east - sales.east) ** 2)
    rings: Ints = np.zeros(kilometres.shape, dtype=np.int8)
    if (unplaced := np.isnan(kilometres)).any():
        guessed, named = _by_names(home, sales)
        kilometres, rings = np.where(unplaced, guessed, kilometres), np.where(unplaced, named, rings)
    far = kilometres > FAR_KM
    kilometres[_same(home.building, sales.building) & ~far] = 0
    return kilometres, np.where(far, np.int8(FAR), np.where(kilometres > 0, rings, np.int8(0)))


def _units(difference: Floats, unit: float, unknown: float = 1.0) -> Floats:
    units: Floats = np.minimum(np.abs(difference, out=difference) * (1 / unit), MOST_UNITS)
    np.copyto(units, unknown, where=np.isnan(units))
    return units


def _with_rings(home: SalesTable, sales: SalesTable, gaps: Floats, rings: Ints) -> Floats:
    unlike = _differ(home.home_type, sales.home_type) | (
        np.abs(home.size - sales.size) > float(np.log(MOST_SIZE_RATIO))
    )
    unlike |= np.abs(home.bedrooms - sales.bedrooms) > MOST_BEDROOMS
    gaps += (rings + unlike * np.int8(UNLIKE)) * np.float32(_RING)
    gaps[~eligible(home, sales)] = np.inf
    return gaps


def unlikeness(home: SalesTable, sales: SalesTable, weights: Likeness) -> Floats:
    """With each sale's ring in it, for `ranked` to take out."""
    kilometres, rings = apart(home, sales)
    gaps = (
        weights.distance * np.log1p(kilometres * (1 / NEXT_DOOR_KM))
        + weights.size * _units(home.size - sales.size, SIZE_RATIO)
        + weights.lot * _units(home.lot - sales.lot, LOT_RATIO)
        + weights.age * _units(home.age - sales.age, YEARS)
        + weights.recency / DAYS * (home.day - sales.day)
        + TAX * _units(tax_gap(home, sales), TAX_RATIO)
        + BEDROOM * _units(home.bedrooms - sales.bedrooms, 1)
        + BATHROOM * _units(home.bathrooms - sales.bathrooms, 1)
    )
    if not np.isnan(home.fee).all():
        gaps += FEE * _units(home.fee - sales.fee, 1, unknown=0)
    gaps += (home.apartment & (kilometres > 0)) * np.float32(OTHER_BUILDING)
    return _with_rings(home, sales, gaps, rings)


def as_an_agent_sees(home: SalesTable, sales: SalesTable) -> Floats:
    """Mostly what sold close by, and lately. The test of the method draws its lists of ten by this."""
    kilometres, rings = apart(home, sales)
    gaps = 0.8 * kilometres + 0.05 * _units(home.size - sales.size, 0.2) + 0.15 / 180 * (home.day - sales.day)
    return _with_rings(home, sales, np.minimum(gaps, _RING - 1), rings)


def ranked(rows: Ints, ringed: Floats) -> Neighbours:
    """Within the narrowest ring that holds enough. One sale that is near and alike shuts out all that are not."""
    order = ringed.argsort(axis=1, kind="stable")
    rows, ringed = np.take_along_axis(rows, order, 1), np.take_along_axis(ringed, order, 1).astype(float)
    found = np.isfinite(ringed)
    rings = (np.where(found, ringed, -1) // _RING).astype(int)
    widest = rings[:, :FEWEST].max(axis=1, keepdims=True)
    widest = np.where(rings[:, :1] < UNLIKE, np.minimum(widest, OTHER_DISTRICT), widest)
    return Neighbours(rows, np.where(found & (rings <= widest), ringed - rings * _RING, np.inf), rings)


def nearest(
    homes: SalesTable, sales: SalesTable, measure: Callable[[SalesTable, SalesTable], Floats], most: int = POOL
) -> Neighbours:
    """`sales` is in order of date, and so are `homes` if they are to go quickly."""
    most = min(most, len(sales))
    rows, gaps = np.zeros((len(homes), most), dtype=np.int64), np.full((len(homes), most), np.inf)
    for segment in np.unique(homes.segment):
        of_class = sales[~_differ(np.array(segment), sales.segment)]
        wanted, step = np.flatnonzero(homes.segment == segment), max(1, _AT_ONCE // max(1, len(of_class)))
        for start in range(0, len(wanted), step):
            some = homes[(at := wanted[start : start + step]), None]
            first, last = map(int, np.searchsorted(of_class.day, [some.day.min() - WINDOW_DAYS, some.day.max()]))
            if count := min(most, last - first):
                gap = measure(some, of_class[first:last])
                best = np.sort(np.argpartition(gap, count - 1, axis=1)[:, :count], axis=1)
                rows[at, :count], gaps[at, :count] = of_class.row[best + first], np.take_along_axis(gap, best, 1)
    return ranked(rows, gaps)
