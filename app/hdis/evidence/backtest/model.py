"""A backtest's result, which is also its JSON. Price changes are fractions."""

from datetime import date
from typing import Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.decision import Action, GuardName, is_buy
from hdis_shared.model.purchase import RiskModel
from hdis_shared.policy.schema import Component

Outcome = Literal["fell", "held", "open"]
Window = Literal["caught", "missed", "open"]
Strategy = Literal["policy", "no_guards", "any_rise", "first_up_month", "always_buy", "always_wait"]


class Sequel(Frozen):
    """What the price did after a month."""

    price: float | None = None  # None if the newest vintage does not reach back this far
    further_fall: float | None = None  # the worst change in the next 24 months, so far
    outcome: Outcome = "open"
    fell_in: str | None = None  # the month in which the fall passed 5%


class Month(Sequel):
    month: str
    judged_on: date
    action: Action
    table_action: Action  # before guards
    any_rise_action: Action  # had PME counted any rise
    row: int
    failed_guards: tuple[GuardName, ...]
    probability: float
    points: dict[Component, int]
    detected: bool
    leverage: float
    rms: float
    revised: bool  # decided on prices published later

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


class Tally(Frozen):
    """BUY months, by what followed."""

    buys: int
    false_bottoms: int
    held: int
    open: int


class Score(Tally):
    first_buy: str | None
    worst_fall: float | None  # after any of its BUYs
    missed_windows: int
    windows: dict[str, Window]  # by the trough's month


class Stopped(Tally):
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


class Coverage(Frozen):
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
    buyer: Buyer
    sample: bool
    policy_version: str
    policy_hash: str
    summary: Summary
    months: tuple[Month, ...]
    calibration: tuple[Coverage, ...] | None = None
    stability: Stability | None = None
    sensitivity: tuple[Variation, ...] | None = None
