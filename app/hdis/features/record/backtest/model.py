"""A backtest's result, which is also its JSON. Price changes are fractions."""

from datetime import date
from typing import Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.profile import Buyer, RiskModel
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.decision import Action, GuardName, is_buy
from hdis_shared.model.turn import SignName, TurnState
from hdis_shared.policy.schema import Component, RulebookNumber

WhatFollowed = Literal["fell", "held", "open"]
Window = Literal["caught", "missed", "open"]
Strategy = Literal["policy", "turn", "no_guards", "any_rise", "first_up_month", "always_buy", "always_wait"]
Rent = Literal["own", "market", "unknown", "owner"]  # what is paid while waiting; the last two count as nothing

OWN_GUARDS: tuple[GuardName, ...] = ("financing", "short_stay")  # the buyer's numbers fail these, not the market


class Sequel(Frozen):
    """What the price did after a month."""

    price: float | None = None  # None if the newest vintage does not reach back this far
    further_fall: float | None = None  # the worst change in the next 24 months, so far
    outcome: WhatFollowed = "open"
    fell_in: str | None = None  # the month in which the fall passed 5%


class BacktestMonth(Sequel):
    month: str
    judged_on: date
    action: Action
    table_action: Action  # before guards
    any_rise_action: Action  # had PME counted any rise, as it always does under policy 2
    row: int
    failed_guards: tuple[GuardName, ...]
    probability: float
    points: dict[Component, int]
    detected: bool
    leverage: float
    rms: float
    revised: bool  # decided on prices published later
    turn: TurnState | None = None  # None under policy 1, like `signs`
    signs: dict[SignName, bool] | None = None
    blocked_by: tuple[GuardName, ...] = ()  # the buyer's own guards, if nothing else stood in the way of a BUY

    @property
    def stopped(self) -> bool:
        """Guards lowered the table's BUY."""
        return is_buy(self.table_action) and not is_buy(self.action)


class Trough(Frozen):
    """A low that ended a fall of 5% or more and has not been undercut."""

    month: str
    fall: float
    rise: float  # the most since
    lasting: bool  # the price has since risen 5%


class BuyTally(Frozen):
    """BUY months, by what followed."""

    buys: int
    false_bottoms: int
    held: int
    open: int


class Score(BuyTally):
    first_buy: str | None
    worst_fall: float | None  # after any of its BUYs
    missed_windows: int
    windows: dict[str, Window]  # by the trough's month


class Stopped(BuyTally):
    """The table's BUYs that one guard failed."""

    alone: int  # no other guard would have stopped these


class Summary(Score):
    """The policy's own score, with its range and its rivals."""

    first_month: str
    last_month: str
    months: int
    revised_months: int
    open_months: int
    outcome_vintage: str
    troughs: tuple[Trough, ...]
    strategies: dict[Strategy, Score]
    guards: dict[GuardName, Stopped]
    not_judged: dict[str, str]  # each month after the first that has no decision, and why
    notes: tuple[str, ...]


class Start(Frozen):
    """Someone who began to look in one month. A way's cost is the price paid plus the rent until then, in dollars."""

    month: str
    after_a_fall: bool  # 5% or more below the peak
    months: int  # after which they give up and buy: 36, or as many as the record has left
    bought: str | None  # the first BUY in that time
    months_waited: int
    price_paid: int
    rent_paid: int
    followed: int
    at_once: int
    never: int  # waiting all the months, whatever the call
    # What the home lost at its lowest within 24 months, if the purchase was a false bottom. Otherwise 0.
    lost_at_once: int
    lost_following: int  # after the call's own BUY


class Against(Frozen):
    """Following the call beside another way, in dollars."""

    cost: int  # the other way's mean
    extra: int  # what following cost beyond that; negative if it saved
    dearer: int  # starts from which following cost more
    worst: int  # the most that it cost beyond the other way, or 0
    worst_start: str | None


class FalseBottoms(Frozen):
    """The starts whose purchase fell more than 5% within 24 months, and what the home lost at its lowest."""

    starts: int
    mean_loss: int
    worst_loss: int
    worst_start: str


class Totals(Frozen):
    """Means over some starts."""

    starts: int
    cut_short: int  # those with fewer than 36 months after them
    bought: int  # those that met a BUY
    months_waited: float
    rent_paid: int
    followed: int
    at_once: Against  # dearer than this is the mistake of waiting too long
    never: Against  # and dearer than this, of buying too soon
    # Each is None if there was none.
    false_bottoms_at_once: FalseBottoms | None
    false_bottoms_following: FalseBottoms | None


class Mistakes(Frozen):
    rent: Rent
    # Each is None if it has no start.
    all: Totals | None
    after_a_fall: Totals | None
    near_the_peak: Totals | None
    starts: tuple[Start, ...]

    @property
    def pays_rent(self) -> bool:
        return self.rent in {"own", "market"}

    @property
    def ever_bought(self) -> bool:
        """If not, following the call was never buying, and there is nothing to compare."""
        return any(start.bought for start in self.starts)


class QuantileCoverage(Frozen):
    """How often what followed was worse than one model's P10 and P25."""

    model: RiskModel
    horizon_months: int
    outcomes: int
    below_p10: int
    below_p25: int


class Stability(Frozen):
    changes: int
    changes_per_year: float
    buy_spells: tuple[int, ...]  # the length of each run of BUY months
    trials: int
    noise: dict[str, float]  # series: the standard deviation of its log error
    survival: float  # the share of months and trials in which the action stayed
    buy_survival: float | None  # the share in which a BUY stayed a BUY
    new_buys: int  # months, over all trials, in which noise alone made a BUY
    fragile_months: dict[str, float]  # the survival of each month that ever changed


class Variation(Frozen):
    """The record with one threshold moved."""

    key: str
    default: float
    value: float
    months_changed: int | None = None
    score: Score | None = None
    refused: str | None = None  # why there is no record at that value


class Backtest(Frozen):
    until: date
    segment: Segment
    area: Area
    figures_area: Area  # whose figures the last month read: the GTA's, where they stand in
    buyer: Buyer
    sample: bool
    policy_version: str
    policy_hash: str
    rules: RulebookNumber
    summary: Summary
    mistakes: Mistakes
    months: tuple[BacktestMonth, ...]
    calibration: tuple[QuantileCoverage, ...] | None = None
    stability: Stability | None = None
    sensitivity: tuple[Variation, ...] | None = None
