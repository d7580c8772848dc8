"""Sold homes, and what they say another is worth. Areas are in square feet and money is in dollars."""

import datetime as dt
from typing import Literal, get_args

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.data.places import HomeType

HomeClass = Literal["condo", "townhouse", "freehold"]
Feature = Literal["date", "size", "lot", "bedrooms", "den", "bathrooms", "age", "parking", "tax", "fee"]
FEATURES: tuple[Feature, ...] = get_args(Feature)
DEAR = 2_500_000  # above it, homes differ by more than a file of sales shows
Doubt = Literal["far", "unlike", "few", "unplaced"]


class Dwelling(Frozen):
    """What is known of a home. Whatever is not known stays None."""

    id: str | None = None  # in a file of sales, the same for every sale of one home
    address: str | None = None
    place: str | None = None  # a municipality or a Toronto district
    community: str | None = None
    segment: HomeClass | None = None
    home_type: HomeType | None = None
    floor_area: float | None = None
    lot_area: float | None = None
    bedrooms: float | None = None  # a half is a den, or rooms in the basement
    bathrooms: float | None = None
    year_built: int | None = None
    parking: float | None = None
    property_tax: float | None = None  # a year
    condo_fee: float | None = None  # a month
    latitude: float | None = None
    longitude: float | None = None


class Sale(Dwelling):
    date: dt.date
    price: float
    list_price: float | None = None
    listing: str | None = None  # its MLS number


class Likeness(Frozen):
    """How much each difference counts in choosing comparables. They sum to 1."""

    distance: float = 0.40
    size: float = 0.25
    lot: float = 0.10
    age: float = 0.15
    recency: float = 0.10


class Lesson(Frozen):
    """One attempt to learn the likeness weights. The errors are on later sales than those it was fitted to."""

    learned_on: dt.date
    through: dt.date  # the last sale that it saw
    weights: Likeness
    fitted_on: int
    checked_on: int
    error_before: float
    error_after: float
    kept: bool


class Comparable(Sale):
    adjustments: dict[Feature, float]  # they add up to `adjusted_price` less `price`
    adjusted_price: float
    weight: float


class SetAside(Sale):
    ratio: float = Field(description="Its price over the other comparables', once each is adjusted to the home.")


class AgainstAsking(Frozen):
    """What the comparables fetched, in percent of what they asked. It never enters the estimate."""

    count: int
    over: int  # that sold above asking
    median_pct: float
    lowest_pct: float
    highest_pct: float


class Valuation(Frozen):
    as_of: dt.date
    estimate: float
    low: float = Field(description="With `high`, a range meant to hold the price four times in five.")
    high: float
    doubt: Doubt | None = Field(description="Why these sales are no ground for an offer. Null if they are.")
    comparables: tuple[Comparable, ...]
    sold_for: float = Field(description="The comparables' weighted price. With `adjustments` it adds up to `estimate`.")
    adjustments: dict[Feature, float]
    set_aside: tuple[SetAside, ...]
    against_asking: AgainstAsking | None
    own_sales: tuple[Sale, ...]
    eligible: int  # sales of the class within the window
    passed_over: int  # of those, for being further off or less alike than the comparables
    dated_by: Literal["benchmark", "table"]
    unknown: tuple[Feature, ...]  # not adjusted for, as the home or every comparable lacks it
    likeness: Likeness


class ValuationScore(Frozen):
    """Errors and coverage are fractions."""

    count: int
    median_error: float
    coverage: float
    range_width: float  # the median of high less low, over the estimate


class Estimate(Frozen):
    id: str | None
    address: str | None
    home_type: HomeType | None
    date: dt.date
    price: float
    estimate: float
    low: float
    high: float


class Trial(ValuationScore):
    """Every sale from a day on, each valued from earlier ones alone."""

    test_from: dt.date
    skipped: int  # with too few comparables
    price_per_square_foot: float | None = Field(description="The median error of that simpler rule.")
    ten_comparables: ValuationScore = Field(description="Given only ten nearby sales, without their coordinates.")
    by_kind: dict[HomeType, ValuationScore]
    ten_comparables_by_kind: dict[HomeType, ValuationScore]
    dearest: ValuationScore | None = Field(description="The homes that sold for over $2,500,000, if there are enough.")
    likeness: Likeness
    estimates: tuple[Estimate, ...]
