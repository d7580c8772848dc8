"""The evidence, which is also its JSON. Price changes and shares are fractions."""

from typing import Literal, get_args

from pydantic import Field

from hdis.features.record.odds_model import Likeness, Odds, Source
from hdis_shared.base.frozen import Frozen
from hdis_shared.model.turn import SignName

Rule = Literal["turn", "at_once", "never", "policy_1"]
RULES: tuple[Rule, ...] = get_args(Rule)


class RuleScore(Frozen):
    """Means over the starts. Each is None if there is nothing to take the mean of."""

    over_low: float | None = Field(description="The price paid over the lowest of the 37 months, less 1.")
    months_waited: float | None
    bought: float | None = Field(description="The share that bought before month 36.")
    fell_5: float | None = Field(description="Of those, the share whose price fell over 5% in the next 24 months.")
    fell_10: float | None
    unfinished: int = Field(description="Purchases with fewer than 24 months after them, scored on those there are.")


class Span(Frozen):
    first: str
    last: str


class MarketScore(Frozen):
    name: str
    first_month: str
    last_month: str
    starts: int
    falls: int
    skipped_signs: tuple[SignName, ...]
    rules: dict[Rule, RuleScore]
    open: tuple[Span, ...] = Field(description="When the turn was open.")
    # For the charts only: a publisher's prices are not ours to pass on.
    price: tuple[float, ...] = Field((), exclude=True)


class Evidence(Frozen):
    source: Source
    sample: bool
    policy_hash: str
    starts: int = Field(description="Months 5% or more below the peak, with the signs known and 36 months after.")
    falls: int = Field(description="The separate falls that the starts come from, counted market by market.")
    downturns: tuple[Span, ...] = Field(description="The starts' falls, merged where they overlap in time.")
    rules: dict[Rule, RuleScore]
    skipped_signs: tuple[SignName, ...] = Field(description="Signs that some market has no figures for.")
    odds: dict[Likeness, Odds]
    markets: tuple[MarketScore, ...]
    notes: tuple[str, ...]
