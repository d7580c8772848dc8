"""The turn: three signs that a fall in prices has ended. Changes are fractions; rates are percentage points."""

from datetime import date
from typing import Literal, get_args

from hdis_shared.base.frozen import Frozen

TurnState = Literal["no_correction", "waiting", "first_month", "open"]
SignName = Literal["prices", "supply", "rates"]

STATES: tuple[TurnState, ...] = get_args(TurnState)
SIGNS: tuple[SignName, ...] = get_args(SignName)


class PriceSign(Frozen):
    """Prices have stopped falling."""

    holds: bool
    slope: float  # the mean of the recent monthly changes
    price: float
    price_before: float  # `months` ago
    change: float
    months: int
    next_at_least: float | None = None  # while it fails: the price at which it would hold next month


class SupplySign(Frozen):
    """No more homes are for sale than a year earlier. While not known, it has no figures and does not hold."""

    holds: bool
    listings: float | None  # the mean of the last `months`
    listings_before: float | None  # of the same months a year earlier
    change: float | None
    months: int
    only: tuple[str, ...] = ()  # the months that were compared, when a gap left some out
    next_at_most: int | None = None  # while it fails: the listings at which it would hold next month; 0 if none would

    @property
    def known(self) -> bool:
        return self.change is not None


class RateSign(Frozen):
    """The policy rate is not rising. With too short a history to compare, it does not hold."""

    holds: bool
    rate: float
    rate_before: float | None  # `months` ago
    change: float | None
    months: int
    next_at_most: float | None = None  # while it fails: the rate at which it would hold next month


class Signs(Frozen):
    prices: PriceSign
    supply: SupplySign
    rates: RateSign

    @property
    def held(self) -> dict[SignName, bool]:
        return {name: getattr(self, name).holds for name in SIGNS}


class Turn(Frozen):
    state: TurnState
    signs: Signs
    fall_from_peak: float
    deepest_recent_fall: float  # in the months that make a correction
    months_held: int  # in a row with all three signs, this one included
    # The first month whose figures could open it, and about when they are out. None while open, with no correction,
    # or while supply is not known.
    earliest_month: str | None = None
    earliest_day: date | None = None
    # The same if prices went flat from here and the other two signs held. Also None if it would then never open.
    if_flat_month: str | None = None
    if_flat_day: date | None = None
    # While it is open: since when, and the month it lasts until at least, unless prices fall.
    opened: str | None = None
    lasts_until: str | None = None

    @property
    def open(self) -> bool:
        return self.state == "open"
