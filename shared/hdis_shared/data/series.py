"""The series we read, and the segments and areas they are split by."""

from datetime import date
from typing import Literal, NamedTuple, get_args

Segment = Literal["condo", "townhouse", "freehold", "all"]
Area = Literal["gta", "toronto", "halton", "peel", "york", "durham"]
Step = Literal["day", "month", "quarter", "year"]

SEGMENTS: tuple[Segment, ...] = get_args(Segment)
AREAS: tuple[Area, ...] = get_args(Area)

SEGMENT_LABELS: dict[Segment, str] = {
    "condo": "condo apartments",
    "townhouse": "townhouses",
    "freehold": "freehold houses",
    "all": "all homes",
}
AREA_LABELS: dict[Area, str] = {
    "gta": "the GTA",
    "toronto": "the City of Toronto",
    "halton": "Halton",
    "peel": "Peel",
    "york": "York",
    "durham": "Durham",
}


class Series(NamedTuple):
    label: str
    step: Step  # "day" covers weekly values too: each is dated by its own day
    by_segment: bool
    publisher: str


SERIES: dict[str, Series] = {
    "benchmark_price_sa": Series("benchmark price", "month", True, "CREA"),
    "benchmark_price": Series("unadjusted benchmark price", "month", True, "CREA"),
    "sales": Series("sales", "month", True, "TRREB"),
    "new_listings": Series("new listings", "month", True, "TRREB"),
    "active_listings": Series("active listings", "month", True, "TRREB"),
    "days_on_market": Series("days on market", "month", True, "TRREB"),
    "sale_to_list_pct": Series("sale-to-list ratio", "month", True, "TRREB"),
    "price_cut_pct": Series("share of listings with a price cut", "month", True, "your own count"),
    "policy_rate": Series("policy rate", "day", False, "Bank of Canada"),
    "mortgage_rate": Series("contracted 5-year mortgage rate", "month", False, "Bank of Canada"),
    "posted_rate": Series("posted 5-year mortgage rate", "day", False, "Bank of Canada"),
    "rent": Series("asking rent", "quarter", True, "Statistics Canada"),
    "median_income": Series("median income", "year", False, "Statistics Canada"),
}

PRICES = ("benchmark_price_sa", "benchmark_price")
# Other countries' prices, whose `area` is a country. It is not in SERIES, so it is never needed, overdue or stale.
LIBRARY = "real_house_price"
IN_EDITIONS = (*PRICES, LIBRARY)  # their publishers rewrite the whole history
ACTIVITY = ("sales", "active_listings", "days_on_market")
MORTGAGE_RATES = ("mortgage_rate", "posted_rate")
MONTHS_IN: dict[Step, int] = {"month": 1, "quarter": 3, "year": 12}


def step_of(series: str) -> Step:
    """A figure that is only kept by place, such as the median price, is monthly."""
    if series == LIBRARY:
        return "quarter"
    return SERIES[series].step if series in SERIES else "month"


def period_label(series: str, period: date) -> str:
    """A period as the CSV form writes it: 2024-05-15, 2024-05, 2024-Q2 or 2024."""
    step = step_of(series)
    if step == "quarter":
        return f"{period.year}-Q{(period.month + 2) // 3}"
    return period.isoformat()[: {"day": 10, "month": 7, "year": 4}[step]]
