"""The evidence's tables."""

from collections.abc import Iterator

from hdis.features.record.markets.findings import RULE_NAMES, share
from hdis.features.record.markets.model import Evidence, MarketScore, RuleScore
from hdis.features.record.odds_model import Likeness, Odds
from hdis.features.record.odds_words import BASE_RATE, figure
from hdis.features.record.report import Table
from hdis.features.record.yardstick import DEEP, HORIZON, MOVE, PATIENCE

_STATES: dict[Likeness, str] = {"falling": "Fallen, no turn yet", "open": "Turn open", "no_correction": "Near the peak"}


def results(evidence: Evidence) -> Iterator[Table]:
    if evidence.starts:
        yield rules(evidence)
    yield odds(evidence)


def rules(evidence: Evidence) -> Table:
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
    return Table("Ways to choose a month", note, header, "<>>>>>", rows)


def odds(evidence: Evidence) -> Table:
    def row(found: Odds) -> list[str]:
        middle = "-" if found.low is None else f"{share(found.low)} to {share(found.high)}"
        return [_STATES[found.like], figure(found), middle, f"{found.months:,}", f"{found.spells:,}"]

    header = ("The month", f"Fell {MOVE:.0%}", "Middle half of markets", "Months", "Separate spells")
    note = (
        f"How often a fall of over {MOVE:.0%} came within two years of a month in each state. The last two years are "
        "left out, and every open month counts, not just the first. So a turn can look safer here than it was for "
        f"someone who had been waiting for it. {BASE_RATE}"
    )
    return Table("The odds of a further fall", note, header, "<>>>>", list(map(row, evidence.odds.values())))


def by_market(evidence: Evidence) -> Table:
    def row(market: MarketScore) -> list[str]:
        turn, at_once = market.rules["turn"], market.rules["at_once"]
        paid, fell = (share(turn.over_low, 1), share(at_once.over_low, 1)), map(share, (turn.fell_5, at_once.fell_5))
        return [market.name, str(market.starts), str(market.falls), *paid, *fell]

    header = ("Market", "Starts", "Falls", "Paid: turn", "Paid: at once", "Fell: turn", "Fell: at once")
    note = f"Paid is over the low. Fell is the share of purchases that a further fall of over {MOVE:.0%} followed."
    return Table("Market by market", note, header, "<>>>>>>", list(map(row, evidence.markets)))
