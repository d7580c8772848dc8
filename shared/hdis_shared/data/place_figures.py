"""What homes of one kind have lately sold for in one place, and how far that can be trusted."""

from collections.abc import Sequence
from datetime import date

from hdis_shared.base.dates import month_label, month_of
from hdis_shared.base.frozen import Frozen
from hdis_shared.data.place_months import LocalMonth, mean_by_sales
from hdis_shared.data.places import HomeType

RECENT_MONTHS = 3
ENOUGH_SALES = 30  # in the recent months; fewer are a thin sample
THIN_PRICE_MONTHS = 12  # a thin sample's price is taken over this many months instead
PRICE_KEEPS_MONTHS = 12  # older figures say nothing about today's price,
DISCOUNT_KEEPS_MONTHS = 6  # or about today's bargaining
MONTHS_READ = 12 + RECENT_MONTHS


class Local(Frozen):
    """The three months to `month`, or those of them that are stored. Means are weighted by sales."""

    place: str
    home_types: tuple[HomeType, ...]
    month: str
    months: int  # how many of the three are stored
    released: date  # of the newest figure read
    sales: int
    thin: bool
    price: float | None  # the mean of the monthly medians, to the nearest $1,000
    price_sales: int  # the sales behind the price, which for a thin sample are up to a year's
    price_since: str
    price_change: float | None  # against the same months a year earlier; None if either is thin
    sale_to_list_pct: float | None
    days_on_market: float | None
    months_of_inventory: float | None
    discount_pct: float | None  # 100 less sale-to-list, for the negotiating range; None if thin or old
    previous: "Local | None" = None  # the month before, for last month's decision

    def on(self, day: date) -> "Local | None":
        """The newest figures that were out on `day`."""
        return self if self.released <= day else self.previous and self.previous.on(day)


def summarise(rows: Sequence[LocalMonth], day: date, through: int | None = None) -> Local | None:
    """From one place's months as known on `day`. Rows of two home types count as one kind of home."""
    rows = [row for row in rows if row.sales is not None and (through is None or row.month <= through)]
    if not rows:
        return None
    last = max(row.month for row in rows)
    recent = [row for row in rows if row.month > last - RECENT_MONTHS]
    thin = _sales(recent) < ENOUGH_SALES
    span = THIN_PRICE_MONTHS if thin else RECENT_MONTHS
    priced = [row for row in rows if row.month > last - span and row.sales and row.median_price]
    price, ratio = mean_by_sales(priced, "median_price"), mean_by_sales(recent, "sale_to_list_pct")
    days, listed = mean_by_sales(recent, "days_on_market"), [row for row in recent if row.active_listings is not None]
    bargains = not thin and month_of(day) - last <= DISCOUNT_KEEPS_MONTHS
    return Local(
        place=rows[0].place,
        home_types=tuple(sorted({row.home_type for row in rows})),
        month=month_label(last),
        months=len({row.month for row in recent}),
        released=max(row.released for row in (*recent, *priced)),
        sales=_sales(recent),
        thin=thin,
        price=price and round(price, -3),
        price_sales=_sales(priced),
        price_since=month_label(min(row.month for row in priced or recent)),
        price_change=_price_change(rows, recent),
        sale_to_list_pct=ratio and round(ratio, 1),
        days_on_market=days and round(days, 1),
        months_of_inventory=round(sum(row.active_listings or 0 for row in listed) / _sales(listed), 1)
        if _sales(listed)
        else None,
        discount_pct=round(100 - round(ratio, 1), 1) if ratio and bargains else None,
    )


def buyers_figures(rows: Sequence[LocalMonth], day: date) -> Local | None:
    """What a decision on `day` may use: nothing too old, and last month's figures too."""
    last = max((row.month for row in rows if row.sales is not None), default=0)
    now = summarise(rows, day) if month_of(day) - last <= PRICE_KEEPS_MONTHS else None
    return now and now.model_copy(update={"previous": summarise(rows, day, last - 1)})


def _sales(rows: Sequence[LocalMonth]) -> int:
    return sum(row.sales or 0 for row in rows)


def _price_change(rows: Sequence[LocalMonth], recent: Sequence[LocalMonth]) -> float | None:
    """Every month must be stored in both years, or a gap would pass the season off as a trend."""
    months = {row.month - 12 for row in recent}
    then = [row for row in rows if row.month in months]
    after, before = mean_by_sales(recent, "median_price"), mean_by_sales(then, "median_price")
    if not (after and before) or len(then) != len(recent) or min(_sales(recent), _sales(then)) < ENOUGH_SALES:
        return None
    return round(after / before - 1, 4)
