"""What a backtest says in sentences, the same in the terminal, the report and the page."""

from collections.abc import Iterator, Sequence

from hdis.features.record.backtest.model import (
    OWN_GUARDS,
    Backtest,
    BacktestMonth,
    FalseBottoms,
    Rent,
    Score,
    Strategy,
    Totals,
    Window,
)
from hdis.features.record.yardstick import HORIZON, MOVE, PATIENCE, WINDOW
from hdis_shared.base.dates import parse_month
from hdis_shared.base.formats import capital, counted, dollars, listed, month_name, month_ranges
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.model.decision import MARKET_GUARDS, GuardName
from hdis_shared.policy.schema import RulebookNumber

STRATEGIES: dict[Strategy, str] = {
    "policy": "The call",
    "turn": "Whenever the turn is open",
    "no_guards": "The scores alone, with no checks",
    "any_rise": "Counting any rise as a plateau",
    "first_up_month": "After the first month of a rise",
    "always_buy": "Always buy",
    "always_wait": "Always wait",
}
GUARD_NAMES: dict[GuardName, str] = {
    "plateau_gate": "No plateau",
    "persistence": "Signs not lasting",
    "supply": "More for sale",
    "price_held": "Prices slipping",
    "condo_first": "Condos not steady",
    "data_health": "Overdue figures",
    "financing": "Cash or mortgage",
    "short_stay": "Short stay",
}
_OWN: dict[GuardName, str] = {
    "financing": "the cash or the mortgage fell short",
    "short_stay": "your stay is too short",
}
_ROWS = {
    1: "too few other signs agreed",
    2: "the risk of a fall was more than you said you can bear",
    5: "buying early was by far the greater regret for you",
}
_RENTS: dict[Rent, str] = {
    "own": "Waiting costs your own rent, and it is held the same throughout.",
    "market": "Waiting costs the market's rent.",
    "unknown": "No rent is known, so waiting is counted as free.",
    "owner": "You own, so waiting is counted as free. Your home's price moves too, and offsets much of a mistake.",
}
_WINDOWS: dict[Window, str] = {
    "caught": f"was caught: it said buy within {WINDOW} months of it",
    "missed": f"was missed: it did not say buy within {WINDOW} months of it",
    "open": "is too recent to score",
}
SCORING = (
    f"A false bottom is a buy followed within {HORIZON} months by a fall of more than {MOVE:.0%}. A buy held if "
    f"{HORIZON} months passed without one. A lasting bottom is a fall of {MOVE:.0%} or more, then a rise of {MOVE:.0%} "
    f"or more, never undercut. It is missed if no buy came within {WINDOW} months of it."
)
HINDSIGHT: dict[RulebookNumber, str] = {
    1: "The checks on supply and on slipping prices were chosen after seeing the GTA's 2024.",
    2: "The three signs were chosen after seeing the GTA's past.",
}


def title(test: Backtest) -> str:
    return f"{SEGMENT_LABELS[test.segment].capitalize()} in {AREA_LABELS[test.figures_area]}"


def scope(test: Backtest) -> str:
    summary = test.summary
    span = f"{month_name(summary.first_month)} to {month_name(summary.last_month)}"
    name = test.buyer.profile.name
    return f"{counted(summary.months, 'month')}, {span}{f', for {name}' if name else ''}"


def headlines(test: Backtest) -> Iterator[str]:
    summary = test.summary
    yield _buys(summary)
    yield from held_back(test)
    for trough in summary.troughs:
        low = f"{month_name(trough.month)}, {-trough.fall:.1%} below the peak"
        if trough.lasting:
            yield f"The bottom of {low}, {_WINDOWS[summary.windows[trough.month]]}."
        else:
            yield f"The latest low is that of {low}. Prices have not yet risen {MOVE:.0%} from it."
    if not any(trough.lasting for trough in summary.troughs):
        yield "No lasting bottom lies inside these years, so they say little about whether the call finds one."


def _buys(score: Score) -> str:
    if not score.first_buy:
        return "It never said buy."
    count = score.buys
    parts = (
        (score.false_bottoms, f"prices fell more than {MOVE:.0%} after", "every one"),
        (score.held, "prices held for two years after", "every one"),
        (score.open, "it is too soon to judge", "any of them"),
    )
    sequel = listed(f"{words} {n if n < count else every if count > 1 else 'it'}" for n, words, every in parts if n)
    return f"It said buy in {counted(count, 'month')}, first in {month_name(score.first_buy)}. {capital(sequel)}."


def held_back(test: Backtest) -> Iterator[str]:
    """When the market allowed a buy, and this buyer was still not told to."""
    if blocked := [month for month in test.months if month.blocked_by]:
        causes = listed(_OWN[guard] for guard in OWN_GUARDS if any(guard in month.blocked_by for month in blocked))
        yield f"Your own numbers blocked a buy in {_when(blocked)}: {causes}."
    for row, cause in _ROWS.items():
        if refused := [month for month in test.months if month.turn == "open" and month.row == row]:
            yield f"In {_when(refused)} the market had turned, but {cause}."


def _when(months: Sequence[BacktestMonth]) -> str:
    span = " to ".join(dict.fromkeys(month_name(month.month) for month in (months[0], months[-1])))
    return span if len(months) == 1 else f"{len(months)} months ({span})"


def mistakes(test: Backtest) -> Iterator[str]:
    if (totals := test.mistakes.all) is None:
        yield "The record is too short to put a cost on following the call."
        return
    yield f"Waiting too long: {_too_long(totals)}"
    yield f"Buying too soon: {_too_soon('buying at once', totals.false_bottoms_at_once, totals)}"
    if totals.bought:
        yield capital(_too_soon("buying on the call's word", totals.false_bottoms_following, totals))


def _too_soon(way: str, found: FalseBottoms | None, totals: Totals) -> str:
    met, starts = f"a fall of more than {MOVE:.0%} within two years", counted(totals.starts, "starting month")
    if not found:
        return f"{way} has not met {met}, from any of {starts}."
    return (
        f"{way} met {met} from {found.starts} of {starts}. At its lowest the home had lost {dollars(found.mean_loss)} "
        f"on average, and {dollars(found.worst_loss)} at worst, starting in {month_name(found.worst_start)}."
    )


def _too_long(totals: Totals) -> str:
    against, starts = totals.at_once, counted(totals.starts, "starting month")
    if not against.worst_start:
        return f"following the call cost no more than buying at once, from any of {starts}."
    return (
        f"following the call cost more than buying at once from {against.dearer} of {starts}. At worst it cost "
        f"{dollars(against.worst)} more, starting in {month_name(against.worst_start)}."
    )


def costing(test: Backtest) -> str:
    """How the dollars were worked out."""
    rent, totals = test.mistakes.rent, test.mistakes.all
    short = f" The record ends sooner for {counted(totals.cut_short, 'start')}." if totals and totals.cut_short else ""
    renting = test.mistakes.pays_rent
    lean = " What owning costs in those months is left out, which favours buying early." if renting else ""
    never = " Never buying means waiting all that time, and then paying the price of the day."
    return (
        f"Each cost is the price paid{' plus the rent until then' if renting else ''}. Following the call buys at its "
        f"first buy, or gives up after {PATIENCE} months.{never if test.mistakes.ever_bought else ''}"
        f"{short} {_RENTS[rent]}{lean}"
    )


def warnings(test: Backtest) -> Iterator[str]:
    """The caveats that every reader should see."""
    summary = test.summary
    if test.sample:
        yield "The sample was shaped to show the rules at work, so it is a demonstration and not evidence."
    else:
        yield f"{HINDSIGHT[test.rules]} So this record is not an independent test."
    if summary.revised_months:
        yield (
            f"{summary.revised_months} of {summary.months} months were decided on prices as later revised, cut at the "
            "month. A buyer at the time saw other figures."
        )
    if summary.not_judged:
        yield f"There is no decision for {month_ranges(map(parse_month, summary.not_judged))}."


def doubts(test: Backtest) -> Iterator[str]:
    yield from warnings(test)
    yield "A city has only a few falls in a lifetime, and neighbouring months share one. The next may differ."
    if test.rules == 2:
        yield "Near a bottom, waiting for the turn costs money: prices have risen a little by the time it shows."
        yield "A turn can be false. It would have bought the US rally of late 2009, and prices then fell further."
        yield "With no fall there is never a buy, so it says nothing useful about a market that only rises."


def fine_print(test: Backtest) -> Iterator[str]:
    summary = test.summary
    yield from summary.notes
    yield (
        f"What followed is read from one edition of the prices, the newest ({summary.outcome_vintage}). "
        f"For {counted(summary.open_months, 'month')} it is too soon to tell."
    )
    for month, reason in summary.not_judged.items():
        yield f"No decision for {month_name(month)}. {reason}"


def caveats(test: Backtest) -> Iterator[str]:
    yield from doubts(test)
    yield from fine_print(test)


def outcome(month: BacktestMonth) -> str:
    return f"fell by {month.fell_in}" if month.fell_in else "held" if month.outcome == "held" else "too soon"


def stopped_by(month: BacktestMonth) -> str:
    """Empty unless the scores said buy and the call did not. The turn speaks for all the market's guards."""
    failed = month.failed_guards if month.stopped else ()
    names = ("No turn" if month.turn and guard in MARKET_GUARDS else GUARD_NAMES[guard] for guard in failed)
    return capital(", ".join(dict.fromkeys(names)).lower())
