"""The evidence's charts."""

from collections.abc import Iterator

from hdis.features.record.markets.findings import MODEL_NAMES, RULE_NAMES
from hdis.features.record.markets.model import BuyingRule, Evidence, MarketScore, ScoredModel
from hdis.features.record.yardstick import MOVE
from hdis_shared import charts
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.base.formats import listed, month_name
from hdis_shared.charts import Chart, Line, Mark, Spell
from hdis_shared.charts.scatter import Point, Scatter

MARKETS_NOTE = "Each market's price, with its first month as 100. Shading marks the months when the turn was open."
_MARKS: dict[BuyingRule, Mark] = {
    "turn": Mark("circle", charts.GREEN),
    "at_once": Mark("square", charts.AMBER),
    "never": Mark("dot", charts.GREY),
    "policy_1": Mark("diamond", charts.PURPLE),
}
_MODEL_MARKS: dict[ScoredModel, Mark] = {
    "precedents": Mark("circle", charts.BLUE),
    "baseline": Mark("square", charts.GREY, hollow=True),
}


def results(evidence: Evidence) -> Iterator[Scatter]:
    if evidence.starts:
        yield trade_off(evidence)
    if any(score.bands for score in evidence.risk.values()):
        yield said_and_fell(evidence)


def trade_off(evidence: Evidence) -> Scatter:
    return Scatter(
        title=_labelled(evidence, "What each rule paid, and how often prices fell further"),
        description="Lower and further left is better. A rule that always gave up has only a price, so it is a line.",
        points=[
            Point(RULE_NAMES[rule], score.over_low, score.fell_5, _MARKS[rule])
            for rule, score in evidence.rules.items()
            if score.over_low is not None
        ],
        x_label="Price paid over the low",
        y_label=f"Purchases followed by a {MOVE:.0%} fall",
        tick=charts.per_cent,
        width=480,
        height=300,
    )


def said_and_fell(evidence: Evidence) -> Scatter:
    return Scatter(
        title=_labelled(evidence, "The odds given for a fall, and how often one came"),
        description="Months are grouped by the odds given. On the line they came true. Below it, they were too high.",
        points=[
            Point(MODEL_NAMES[model], band.said_fall, band.fell, _MODEL_MARKS[model])
            for model, score in evidence.risk.items()
            for band in score.bands
        ],
        x_label=f"Odds given for a {MOVE:.0%} fall",
        y_label="How often it came",
        tick=charts.per_cent,
        diagonal=True,
        width=480,
        height=300,
    )


def market_price(evidence: Evidence, market: MarketScore) -> Chart:
    months = [month_label(parse_month(market.first_month) + at) for at in range(len(market.price))]
    index = [100 * price / market.price[0] for price in market.price]
    opened = [any(span.first <= month <= span.last for span in market.open) for month in months]
    spans = listed(f"{month_name(span.first)} to {month_name(span.last)}" for span in market.open)
    return Chart(
        title=_labelled(evidence, f"{market.name}: the price"),
        description=f"The turn was open from {spans}." if spans else "The turn was never open.",
        periods=months,
        series=[Line("Price", index, charts.BLUE)],
        spells=[Spell("The turn was open", opened)],
        legend=False,
        width=310,
        height=140,
    )


def _labelled(evidence: Evidence, title: str) -> str:
    """The title goes with a chart that is copied out."""
    return f"{title} (synthetic sample)" if evidence.sample else title
