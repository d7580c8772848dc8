"""One month's figures for one place and home type. They are many, so they are kept apart from the observations."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from hdis_shared.data.places import HomeType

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
