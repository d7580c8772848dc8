"""A backtest's tables, as text cells that the terminal and the report both lay out."""

from collections.abc import Iterator, Sequence

from hdis.features.record.backtest import findings
from hdis.features.record.backtest.model import (
    Backtest,
    BacktestMonth,
    BuyTally,
    Mistakes,
    QuantileCoverage,
    Score,
    Stability,
    Start,
    Totals,
    Variation,
)
from hdis.features.record.report import ReportTable
from hdis.features.record.yardstick import HORIZON, MOVE
from hdis_shared.base.formats import counted, dollars, percent
from hdis_shared.model.decision import MARKET_GUARDS
from hdis_shared.model.turn import TurnState
from hdis_shared.wording.labels import ACTION_WORDS

_TURNS: dict[TurnState, str] = {
    "no_correction": "no fall",
    "waiting": "not yet",
    "first_month": "turning",
    "open": "open",
}
_NEVER = "Against never buying"
_TALLY = ("False bottoms", "Held", "Too soon")


def results(test: Backtest) -> Iterator[ReportTable]:
    yield from costs(test)
    yield from comparisons(test)
    yield from studies(test)


def comparisons(test: Backtest) -> Iterator[ReportTable]:
    yield _strategies(test)
    yield _guards(test)


def studies(test: Backtest) -> Iterator[ReportTable]:
    if test.calibration is not None:
        yield _calibration(test.calibration)
    if test.stability is not None:
        yield _stability(test.stability)
    if test.sensitivity is not None:
        yield _sensitivity(test.sensitivity)


def listings(test: Backtest) -> Iterator[ReportTable]:
    yield _month_by_month(test)
    if test.mistakes.starts:
        yield _start_by_start(test.mistakes)


def costs(test: Backtest) -> Iterator[ReportTable]:
    """None if the record is too short."""
    found = test.mistakes
    groups = {"After a fall": found.after_a_fall, "Near the peak": found.near_the_peak}

    def row(name: str, totals: Totals) -> list[str]:
        fell = totals.false_bottoms_at_once
        return [
            f"{name} ({totals.starts})",
            dollars(totals.followed),
            _gap(totals.at_once.extra),
            _gap(totals.never.extra),
            f"{fell.starts}, losing {dollars(fell.mean_loss)}" if fell else "none",
        ]

    rows = [
        row(name, totals)
        for name, totals in (groups | ({"Any month": found.all} if all(groups.values()) else {})).items()
        if totals
    ]
    header = (
        "Starting months",
        "Following the call",
        "Against buying at once",
        _NEVER,
        "False bottoms, buying at once",
    )
    if rows:
        note = f"After a fall is {MOVE:.0%} or more below the peak. {findings.costing(test)}"
        table = ReportTable("What following the call cost, on average", note, header, "<>>>>", rows)
        yield table if found.ever_bought else table.without(_NEVER)


def _gap(extra: int) -> str:
    return f"{dollars(abs(extra))} {'more' if extra > 0 else 'less'}" if extra else "the same"


def _start_by_start(found: Mistakes) -> ReportTable:
    def row(start: Start) -> list[str]:
        paid = map(dollars, (start.price_paid, start.rent_paid))
        gaps = (_gap(start.followed - rival) for rival in (start.at_once, start.never))
        return [start.month, start.bought or f"gave up, month {start.months}", *paid, *gaps]

    header = ("Start", "Bought", "Price", "Rent", "Against at once", _NEVER)
    note = "What someone paid who began to look in each month, and followed the call."
    table = ReportTable("Start by start", note, header, "<<>>>>", list(map(row, found.starts)))
    table = table if found.pays_rent else table.without("Rent")
    return table if found.ever_bought else table.without(_NEVER)


def _month_by_month(test: Backtest) -> ReportTable:
    def row(month: BacktestMonth) -> list[str]:
        return [
            month.month + (" r" if month.revised else ""),
            "-" if month.price is None else dollars(month.price),
            *([_TURNS[month.turn]] if month.turn else [f"{month.probability:.2f}", f"{month.leverage:.2f}"]),
            ACTION_WORDS[month.action],
            _change(month.further_fall),
            findings.outcome(month),
            findings.stopped_by(month),
        ]

    market, align = (("Turn",), "<") if test.months[0].turn else (("Plateau", "Leverage"), ">>")
    revised = " An r marks a month decided on revised prices." if test.summary.revised_months else ""
    note = f"Worst is the worst change in the next {HORIZON} months, so far.{revised}"
    header = ("Month", "Price", *market, "Call", "Worst", "Then", "Buy stopped by")
    return ReportTable("Month by month", note, header, f"<>{align}<><<", list(map(row, test.months)))


def _change(fraction: float | None) -> str:
    return "-" if fraction is None else percent(fraction)


def _tally(tally: BuyTally) -> list[str]:
    return [str(n) for n in (tally.buys, tally.false_bottoms, tally.held, tally.open)]


def _missed(score: Score) -> str:
    scored = sum(window != "open" for window in score.windows.values())
    return f"{score.missed_windows} of {scored}"


def _strategies(test: Backtest) -> ReportTable:
    rows = [
        [findings.STRATEGIES[name], *_tally(score), _change(score.worst_fall), _missed(score)]
        for name, score in test.summary.strategies.items()
        if name != "any_rise" or test.rules == 1  # under later rules it is the call itself
    ]
    header = ("Rule", "Buys", *_TALLY, "Worst", "Bottoms missed")
    return ReportTable("The call beside simpler rules", findings.SCORING, header, "<>>>>>>", rows)


def _guards(test: Backtest) -> ReportTable:
    """Under policy 2 the market's guards stand or fall with the turn, which `persistence` reports."""
    names = findings.GUARD_NAMES
    if test.months[0].turn:
        names = {"persistence": "No turn", **{name: names[name] for name in names if name not in MARKET_GUARDS}}
    rows = [[label, *_tally(test.summary.guards[name])] for name, label in names.items()]
    note = "Months in which the scores alone said buy and a check stopped it, by what followed."
    return ReportTable("What each check stopped", note, ("Check", "Stopped", *_TALLY), "<>>>>", rows)


def _calibration(coverages: Sequence[QuantileCoverage]) -> ReportTable:
    def share(below: int, outcomes: int) -> str:
        return f"{below} ({below / outcomes:.0%})" if outcomes else "-"

    rows = [
        [c.model, str(c.horizon_months), str(c.outcomes), *(share(n, c.outcomes) for n in (c.below_p10, c.below_p25))]
        for c in coverages
    ]
    note = (
        "Over many cycles, a calibrated model sees 10% of outcomes below its P10 and 25% below its P25. "
        "Neighbouring months share most of their future, so these are far fewer than independent trials."
    )
    return ReportTable(
        "Calibration", note, ("Model", "Months ahead", "Outcomes", "Below P10", "Below P25"), "<>>>>", rows
    )


def _stability(steady: Stability) -> ReportTable:
    fragile = sorted(steady.fragile_months.items(), key=lambda item: item[1])[:3]
    rows = [
        ["Changes of call", f"{steady.changes}, or {steady.changes_per_year:.1f} a year"],
        ["How long each buy lasted", ", ".join(counted(n, "month") for n in steady.buy_spells) or "no buy"],
        ["The call survives the noise", f"{steady.survival:.1%}"],
        ["A buy stays a buy", "no buy" if steady.buy_survival is None else f"{steady.buy_survival:.1%}"],
        ["Buy months made by noise", f"{steady.new_buys} over all trials"],
        ["Least steady months", ", ".join(f"{month} ({share:.0%})" for month, share in fragile) or "none changed"],
    ]
    note = (
        f"{steady.trials} seeded reruns with noise the size of real revisions: "
        f"{steady.noise['benchmark_price_sa']:.1%} on each price and {steady.noise['sales']:.0%} on each month's sales."
    )
    return ReportTable("Stability", note, ("Measure", "Result"), "<<", rows)


def _sensitivity(variations: Sequence[Variation]) -> ReportTable:
    def row(moved: Variation) -> list[str]:
        start, score = [moved.key, f"{moved.default:g}", f"{moved.value:g}"], moved.score
        if score is None:
            return [*start, "refused", "-", "-", "-"]
        return [*start, str(moved.months_changed), str(score.buys), str(score.false_bottoms), _missed(score)]

    shown = [moved for moved in variations if moved.months_changed != 0]
    refusals = "".join(f" Refused: {moved.refused}." for moved in shown if moved.refused)
    note = (
        f"Each of {len(variations) // 2} thresholds moved down and up by a fifth, one at a time. "
        f"{len(variations) - len(shown)} of the moves changed no call and are left out. "
        f"This only reports: picking the best row would fit the policy to one past.{refusals}"
    )
    header = ("Threshold", "From", "To", "Months changed", "Buys", "False bottoms", "Bottoms missed")
    return ReportTable("Sensitivity", note, header, "<>>>>>>", [row(moved) for moved in shown])
