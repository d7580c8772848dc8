"""What the evidence says in sentences, the same in the terminal, the report and the page."""

from collections.abc import Iterator

from hdis.features.record.markets.histories import some
from hdis.features.record.markets.model import BuyingRule, Evidence, RuleScore, ScoredModel
from hdis.features.record.yardstick import MOVE, PATIENCE
from hdis_shared.base.formats import counted
from hdis_shared.model.turn import SignName

LEAD = "Someone starts looking after prices have fallen. Should they buy at once, or wait for the turn?"
RULE_NAMES: dict[BuyingRule, str] = {
    "turn": "Wait for the turn",
    "at_once": "Buy at once",
    "never": "Wait all three years",
    "policy_1": "The old rules (policy 1)",
}
MODEL_NAMES: dict[ScoredModel, str] = {"precedents": "Past markets", "baseline": "The fixed test"}
SIGN_NAMES: dict[SignName, str] = {"prices": "prices", "supply": "homes for sale", "rates": "interest rates"}
RISK_DOUBTS = (
    "The way that the odds are worked out was chosen on the BIS's countries and on US cities. In deep falls, the "
    "GTA's among them, the odds were too mild about the next year. They also trust a rally too soon."
)
HINDSIGHT = (
    "The three signs were chosen after looking at the past of the GTA, Canada's other boards and many US markets. "
    "On those, this is not an independent test."
)


def title(evidence: Evidence) -> str:
    markets = evidence.markets
    kind = {"boards": "Canadian market", "sample": "synthetic market"}.get(evidence.source, "market")
    years = min(market.first_month for market in markets)[:4], max(market.last_month for market in markets)[:4]
    return f"{counted(len(markets), kind)}, {years[0]} to {years[1]}"


def headlines(evidence: Evidence) -> Iterator[str]:
    if not evidence.starts:
        yield (
            f"There is nothing to score: no month is {MOVE:.0%} or more below its peak, with the signs known and "
            f"{PATIENCE} months of prices after it."
        )
        return
    turn, at_once = evidence.rules["turn"], evidence.rules["at_once"]
    yield (
        f"Waiting for the turn cost {_against(turn.over_low, at_once.over_low)} buying at once: "
        f"{share(turn.over_low, 1)} over the lowest price, against {share(at_once.over_low, 1)}. "
        f"The wait averaged {counted(round(turn.months_waited or 0), 'month')}."
    )
    yield _falls(turn, at_once)
    yield _weight(evidence)


def risk_headlines(evidence: Evidence) -> Iterator[str]:
    if not (score := evidence.risk.get("precedents")):
        return
    if score.fell is not None:
        yield (
            f"The odds given for a fall of over {MOVE:.0%} within two years averaged {share(score.said_fall)}, over "
            f"{counted(score.months['24'], 'month')} in all. Such a fall followed {share(score.fell)} of them."
        )
    falling = score.below_p10_falling["12"]
    in_a_fall = "" if falling is None else f" Where they were already falling, {share(falling)} did."
    yield (
        "One price in ten should end the next year below the bad case that was given, and "
        f"{share(score.below_p10['12'])} did.{in_a_fall}"
    )


def share(fraction: float | None, digits: int = 0) -> str:
    return "-" if fraction is None else f"{fraction:.{digits}%}"


def _against(ours: float | None, theirs: float | None) -> str:
    if share(ours, 1) == share(theirs, 1):
        return "the same as"
    return "less than" if (ours or 0) < (theirs or 0) else "more than"


def _falls(turn: RuleScore, at_once: RuleScore) -> str:
    fall = f"a further fall of over {MOVE:.0%} within two years"
    if turn.fell_5 is None:
        return f"The turn never opened in time. {share(at_once.fell_5)} of purchases made at once met {fall}."
    return (
        f"{share(turn.fell_5)} of purchases at the turn met {fall}, and {share(at_once.fell_5)} of those made at once."
    )


def _weight(evidence: Evidence) -> str:
    falls = counted(evidence.falls, "separate fall")
    said = f"This rests on {counted(evidence.starts, 'start')}, but they overlap and come from only {falls}."
    if evidence.falls == len(evidence.downturns):
        return said
    if len(evidence.downturns) > 1:
        return f"{said} Markets fall together, so even that overstates the evidence."
    years = dict.fromkeys(month[:4] for span in evidence.downturns for month in (span.first, span.last))
    return f"{said} They all lie in one period, {' to '.join(years)}."


def gaps(evidence: Evidence) -> Iterator[str]:
    """What these markets could not show."""
    for sign in evidence.skipped_signs:
        lacking = [market.name for market in evidence.markets if sign in market.skipped_signs]
        where = "" if len(lacking) == len(evidence.markets) else f" in {some(lacking)}"
        yield f"The {sign} sign was skipped{where}, as there are no figures for {SIGN_NAMES[sign]}."
    yield from evidence.notes


def caveats(evidence: Evidence) -> Iterator[str]:
    yield from gaps(evidence)
    if unfinished := evidence.rules["turn"].unfinished:
        yield f"For {counted(unfinished, 'purchase')} at the turn, two years have not passed. A fall may yet come."
    if evidence.sample:
        yield "These markets are made up, so this is a demonstration and not evidence."
    else:
        yield HINDSIGHT
        if evidence.risk:
            yield RISK_DOUBTS
        yield "Prices are as last revised, and are read in their own month. A buyer sees a first estimate, weeks later."
    yield "Only the price is counted, and not what waiting or owning would have cost in the meantime."
