"""The evidence, which is also its JSON. Price changes and shares are fractions."""

from typing import Literal, get_args

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.turn import SignName

BuyingRule = Literal["turn", "at_once", "never", "policy_1"]
RULES: tuple[BuyingRule, ...] = get_args(BuyingRule)
ScoredModel = Literal["precedents", "baseline"]
EvidenceSource = Literal["boards", "files", "sample"]
OddsGroup = Literal["falling", "open", "no_correction"]  # falling: a correction, with no turn open
ByHorizon = dict[str, float | None]  # by the months ahead; None if no month has that many after it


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
    rules: dict[BuyingRule, RuleScore]
    open: tuple[Span, ...] = Field(description="When the turn was open.")
    # For the charts only: a publisher's prices are not ours to pass on.
    price: tuple[float, ...] = Field((), exclude=True)


class Odds(Frozen):
    """How often prices fell further after the months in one state."""

    like: OddsGroup
    source: EvidenceSource
    skipped_signs: tuple[SignName, ...]
    months: int = Field(description="In that state, and with two years of prices after them.")
    spells: int = Field(description="The separate corrections, or calm stretches, that those months come from.")
    markets: int
    first_month: str | None
    last_month: str | None
    share: float | None = Field(description="Followed by a fall of over 5% within two years. None if too few.")
    low: float | None = Field(description="With `high`, the middle half of the markets' own shares.")
    high: float | None


class SaidAndFell(Frozen):
    months: int
    said_fall: float
    fell: float


class RiskScore(Frozen):
    months: dict[str, int] = Field(description="How many have an outcome, by the months ahead.")
    below_p10: ByHorizon = Field(description="The share of outcomes below the model's one-in-ten price.")
    below_p25: ByHorizon
    below_p10_falling: ByHorizon = Field(description="Among months when prices were falling over 0.3% a month.")
    pinball: ByHorizon = Field(description="The mean pinball loss of P10 and P25. Lower is better.")
    said_fall: float | None = Field(description="The mean odds that it gave to a fall of over 5% within 24 months.")
    fell: float | None = Field(description="The share of those months that such a fall followed.")
    bands: tuple[SaidAndFell, ...] = Field(description="The last two, for months grouped by the odds given.")


class Evidence(Frozen):
    source: EvidenceSource
    sample: bool
    policy_hash: str
    starts: int = Field(description="Months 5% or more below the peak, with the signs known and 36 months after.")
    falls: int = Field(description="The separate falls that the starts come from, counted market by market.")
    downturns: tuple[Span, ...] = Field(description="The starts' falls, merged where they overlap in time.")
    rules: dict[BuyingRule, RuleScore]
    skipped_signs: tuple[SignName, ...] = Field(description="Signs that some market has no figures for.")
    odds: dict[OddsGroup, Odds]
    risk: dict[ScoredModel, RiskScore] = Field(description="Empty without a library of precedents.")
    markets: tuple[MarketScore, ...]
    notes: tuple[str, ...]
