"""What a backtest says in sentences, the same in the terminal and in the report."""

from collections.abc import Iterator

from hdis.evidence.backtest.model import Backtest, Month, Score, Strategy, Window
from hdis.evidence.yardstick import HORIZON, MOVE, WINDOW
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.wording.formats import counted, month_name, percent

STRATEGIES: dict[Strategy, str] = {
    "policy": "This policy",
    "no_guards": "The table without guards",
    "any_rise": "PME counting any rise",
    "first_up_month": "Buy after the first up month",
    "always_buy": "Always buy",
    "always_wait": "Always wait",
}
_WINDOWS: dict[Window, str] = {
    "caught": f"was caught: a BUY came within {WINDOW} months of it",
    "missed": f"was missed: no BUY came within {WINDOW} months of it",
    "open": "is too recent to score",
}
SCORING = (
    f"A false bottom is a BUY followed within {HORIZON} months by a fall of more than {MOVE:.0%}. A BUY held if "
    f"{HORIZON} months passed without one; until then it is open. A missed window is a lasting bottom (a fall of "
    f"{MOVE:.0%} or more, then a rise of {MOVE:.0%} or more, never undercut) with no BUY within {WINDOW} months."
)
HINDSIGHT = (
    "The supply and price_held guards were chosen after seeing the GTA's 2024, so its record is not independent "
    "evidence for them."
)


def title(test: Backtest) -> str:
    return f"{SEGMENT_LABELS[test.segment].capitalize()} in {AREA_LABELS[test.area]}"


def scope(test: Backtest) -> str:
    summary = test.summary
    span = f"{month_name(summary.first_month)} to {month_name(summary.last_month)}"
    return f"{counted(summary.months, 'month')}, {span}, for the buyer '{test.buyer.id}'"


def headlines(test: Backtest) -> Iterator[str]:
    summary = test.summary
    yield _buys("The policy", summary)
    yield _buys("Without its guards, the table", summary.strategies["no_guards"])
    for trough in summary.troughs:
        since = f", {percent(trough.rise)} since" if trough.rise else ""
        low = f"{month_name(trough.month)} ({percent(trough.fall)} from the peak{since})"
        if trough.lasting:
            yield f"The bottom of {low} {_WINDOWS[summary.windows[trough.month]]}."
        else:
            yield f"The lowest price so far is that of {low}."
    if not any(trough.lasting for trough in summary.troughs):
        yield "There is no lasting bottom in this range, so it cannot show that the policy beats always waiting."
    if summary.revised_months:
        yield (
            f"{summary.revised_months} of {summary.months} months were decided on revised prices: a later "
            "vintage, cut at the month. A buyer at the time saw other figures."
        )


def _buys(who: str, score: Score) -> str:
    if not score.first_buy:
        return f"{who} never said BUY."
    worst = f" The worst change after one was {percent(score.worst_fall)}." if score.worst_fall is not None else ""
    return (
        f"{who} said BUY in {counted(score.buys, 'month')}, first in {month_name(score.first_buy)}: "
        f"{counted(score.false_bottoms, 'false bottom')}, {score.held} held, {score.open} still open.{worst}"
    )


def caveats(test: Backtest) -> Iterator[str]:
    summary = test.summary
    yield from summary.notes
    yield (
        f"Outcomes come from the price vintage {summary.outcome_vintage}. "
        f"For {counted(summary.open_months, 'month')} the outcome is still open."
    )
    if not test.sample:
        yield HINDSIGHT
    for month, reason in summary.not_judged.items():
        yield f"No decision for {month_name(month)}. {reason}"


def outcome(month: Month) -> str:
    return f"fell by {month.fell_in}" if month.fell_in else month.outcome
