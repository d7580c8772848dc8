"""One month's figures for one place and home type. They are many, so they are kept apart from the observations."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from statistics import median
from typing import Any, NamedTuple

from hdis_shared.data.places import HomeType, Place

COUNTS = ("sales", "new_listings", "active_listings")
FIGURES = (*COUNTS, "median_price", "average_price", "days_on_market", "sale_to_list_pct")
EVERY_MONTH = range(12 * (date.max.year + 1))


class LocalMonth(NamedTuple):
    """A figure that was not published is None: a month with no sales has no price."""

    place: str
    home_type: HomeType
    month: int
    sales: int | None = None
    new_listings: int | None = None
    active_listings: int | None = None
    median_price: float | None = None
    average_price: float | None = None
    days_on_market: float | None = None
    sale_to_list_pct: float | None = None
    released: date = date.min

    @property
    def figures(self) -> dict[str, float]:
        """Those that were published."""
        return {name: value for name in FIGURES if (value := getattr(self, name)) is not None}

    def updated(self, figures: Mapping[str, float], released: date) -> "LocalMonth":
        typed: dict[str, Any] = {name: int(value) if name in COUNTS else value for name, value in figures.items()}
        return self._replace(**typed, released=max(released, self.released))


# The rows for some places, home types and months, as known on a day; ordered by place, home type and month.
LocalSource = Callable[[Sequence[str], Sequence[HomeType], date, range], list[LocalMonth]]


def months_in(
    source: LocalSource, place: Place, kinds: Sequence[HomeType], day: date, months: range
) -> list[LocalMonth]:
    """A borough has only the months that are stored for all of its districts."""
    if not place.districts:
        return source([place.id], kinds, day, months)
    parts: dict[tuple[HomeType, int], list[LocalMonth]] = defaultdict(list)
    for row in source(place.districts, kinds, day, months):
        if row.sales is not None:
            parts[row.home_type, row.month].append(row)
    return [_added_up(place, rows) for _, rows in sorted(parts.items()) if len(rows) == len(place.districts)]


def mean_by_sales(rows: Sequence[LocalMonth], figure: str) -> float | None:
    sold = [(row.sales, value) for row in rows if row.sales and (value := getattr(row, figure)) is not None]
    return float(sum(value * sales for sales, value in sold) / sum(sales for sales, _ in sold)) if sold else None


def _added_up(borough: Place, rows: Sequence[LocalMonth]) -> LocalMonth:
    figures: dict[str, float] = {
        name: sum(row.figures[name] for row in rows) for name in COUNTS if all(name in row.figures for row in rows)
    }
    # The mean of the districts' medians runs high, because the dearest pull it up. Their median does not.
    if prices := [row.median_price for row in rows if row.median_price for _ in range(row.sales or 0)]:
        figures["median_price"] = median(prices)
    for name in ("average_price", "days_on_market", "sale_to_list_pct"):
        if (mean := mean_by_sales(rows, name)) is not None:
            figures[name] = round(mean, 1)
    return LocalMonth(borough.id, rows[0].home_type, rows[0].month).updated(figures, max(row.released for row in rows))
