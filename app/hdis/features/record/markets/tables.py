"""The evidence's tables."""

from collections.abc import Iterator
from itertools import starmap

from hdis.features.record.markets.findings import MODEL_NAMES, RULE_NAMES, share
from hdis.features.record.markets.model import Evidence, MarketScore, RiskScore, RuleScore, ScoredModel
from hdis.features.record.report import ReportTable
from hdis.features.record.yardstick import DEEP, HORIZON, MOVE, PATIENCE, RISK_FROM, RISK_HISTORY, RISK_HORIZONS
from hdis_shared.base.formats import counted


def results(evidence: Evidence) -> Iterator[ReportTable]:
    if evidence.starts:
        yield rules(evidence)
    if evidence.risk:
        yield risk(evidence)


def rules(evidence: Evidence) -> ReportTable:
    def row(score: RuleScore) -> list[str]:
        shares = map(share, (score.bought, score.fell_5, score.fell_10))
        return [share(score.over_low, 1), f"{score.months_waited or 0:.1f}", *shares]

    note = (
        f"A start is a month, or a quarter, {MOVE:.0%} or more below the peak. From each, a rule buys in the first "
        f"month it allows, or gives up and buys in month {PATIENCE}. The low is the lowest price in that time. The "
        f"falls are those within {HORIZON} months, among starts that bought before giving up."
    )
    header = ("Rule", "Paid over the low", "Months waited", "Bought", f"Fell {MOVE:.0%}", f"Fell {DEEP:.0%}")
    rows = [[RULE_NAMES[rule], *row(score)] for rule, score in evidence.rules.items() if score.over_low is not None]
    return ReportTable("Ways to choose a month", note, header, "<>>>>>", rows)


def risk(evidence: Evidence) -> ReportTable:
    def row(model: ScoredModel, score: RiskScore) -> list[str]:
        below = (f"{share(score.below_p10[at])}, {share(score.below_p25[at])}" for at in score.months)
        return [MODEL_NAMES[model], share(score.said_fall), share(score.fell), *below]

    header = ("Odds from", "Said", "Fell", *(counted(months // 12, "year") for months in RISK_HORIZONS))
    note = (
        f"Said is the mean odds given for a fall of over {MOVE:.0%} within two years, and Fell is how often one came. "
        "Under each span are the shares of prices that ended below the one-in-ten and one-in-four levels, which should "
        f"be 10% and 25%. A market is scored from its {RISK_HISTORY}th month, and from {RISK_FROM.year}, on the "
        "precedents known then."
    )
    return ReportTable(
        "What was said, and what happened", note, header, "<>>>>>", list(starmap(row, evidence.risk.items()))
    )


def by_market(evidence: Evidence) -> ReportTable:
    def row(market: MarketScore) -> list[str]:
        turn, at_once = market.rules["turn"], market.rules["at_once"]
        paid, fell = (share(turn.over_low, 1), share(at_once.over_low, 1)), map(share, (turn.fell_5, at_once.fell_5))
        return [market.name, str(market.starts), str(market.falls), *paid, *fell]

    header = ("Market", "Starts", "Falls", "Paid: turn", "Paid: at once", "Fell: turn", "Fell: at once")
    note = f"Paid is over the low. Fell is the share of purchases that a further fall of over {MOVE:.0%} followed."
    return ReportTable("Market by market", note, header, "<>>>>>>", list(map(row, evidence.markets)))
