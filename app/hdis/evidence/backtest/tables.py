"""A backtest's tables, as text cells that the terminal and the report both lay out."""

from collections.abc import Iterator, Sequence

from hdis.evidence.backtest import findings
from hdis.evidence.backtest.model import Backtest, Coverage, Month, Score, Stability, Summary, Tally, Variation
from hdis.evidence.report import Table
from hdis.evidence.yardstick import HORIZON
from hdis_shared.wording.formats import counted, dollars, percent

_TALLY = ("False bottoms", "Held", "Open")


def results(test: Backtest) -> Iterator[Table]:
    yield _strategies(test.summary)
    yield _guards(test.summary)
    if test.calibration is not None:
        yield _calibration(test.calibration)
    if test.stability is not None:
        yield _stability(test.stability)
    if test.sensitivity is not None:
        yield _sensitivity(test.sensitivity)


def listings(test: Backtest) -> Iterator[Table]:
    yield month_by_month(test.months)


def month_by_month(months: Sequence[Month]) -> Table:
    def row(month: Month) -> list[str]:
        return [
            month.month + " r" * month.revised,
            "-" if month.price is None else dollars(month.price),
            f"{month.probability:.2f}",
            f"{month.leverage:.2f}",
            month.action,
            _change(month.further_fall),
            findings.outcome(month),
            ", ".join(month.failed_guards) if month.stopped else "",
        ]

    note = (
        f"P is the plateau score and L the buyer's leverage. Worst is the worst change in the next {HORIZON} months, "
        f"so far.{' An r marks a month decided on revised prices.' * any(month.revised for month in months)}"
    )
    header = ("Month", "Price", "P", "L", "Action", "Worst", "Outcome", "The table's BUY stopped by")
    return Table("Month by month", note, header, "<>>><><<", [row(month) for month in months])


def _change(fraction: float | None) -> str:
    return "-" if fraction is None else percent(fraction)


def _tally(tally: Tally) -> list[str]:
    return [str(n) for n in (tally.buys, tally.false_bottoms, tally.held, tally.open)]


def _missed(score: Score) -> str:
    scored = sum(window != "open" for window in score.windows.values())
    return f"{score.missed_windows} of {scored}"


def _strategies(summary: Summary) -> Table:
    rows = [
        [findings.STRATEGIES[name], *_tally(score), _change(score.worst_fall), _missed(score)]
        for name, score in summary.strategies.items()
    ]
    header = ("Rule", "BUYs", *_TALLY, "Worst", "Missed windows")
    return Table("Both errors, beside simpler rules", findings.SCORING, header, "<>>>>>>", rows)


def _guards(summary: Summary) -> Table:
    rows = [[name, *_tally(stopped), str(stopped.alone)] for name, stopped in summary.guards.items()]
    note = "The table's BUYs that each guard failed, by what followed. Alone: no other guard failed that month."
    return Table("What each guard stopped", note, ("Guard", "Stopped", *_TALLY, "Alone"), "<>>>>>", rows)


def _calibration(coverages: Sequence[Coverage]) -> Table:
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
    return Table("Calibration", note, ("Model", "Months ahead", "Outcomes", "Below P10", "Below P25"), "<>>>>", rows)


def _stability(steady: Stability) -> Table:
    fragile = sorted(steady.fragile_months.items(), key=lambda item: item[1])[:3]
    rows = [
        ["Changes of action", f"{steady.changes}, or {steady.changes_per_year:.1f} a year"],
        ["How long each BUY lasted", ", ".join(counted(n, "month") for n in steady.buy_spells) or "no BUY"],
        ["The action survives the noise", f"{steady.survival:.1%}"],
        ["A BUY stays a BUY", "no BUY" if steady.buy_survival is None else f"{steady.buy_survival:.1%}"],
        ["BUY months made by noise", f"{steady.new_buys} over all trials"],
        ["Least steady months", ", ".join(f"{month} ({share:.0%})" for month, share in fragile) or "none changed"],
    ]
    note = (
        f"{steady.trials} seeded reruns with noise the size of real revisions: "
        f"{steady.noise['benchmark_price_sa']:.1%} on each price and {steady.noise['sales']:.0%} on each month's sales."
    )
    return Table("Stability", note, ("Measure", "Result"), "<<", rows)


def _sensitivity(variations: Sequence[Variation]) -> Table:
    def row(moved: Variation) -> list[str]:
        start, score = [moved.key, f"{moved.default:g}", f"{moved.value:g}"], moved.score
        if score is None:
            return [*start, "refused", "-", "-", "-"]
        return [*start, str(moved.months_changed), str(score.buys), str(score.false_bottoms), _missed(score)]

    shown = [moved for moved in variations if moved.months_changed != 0]
    refusals = "".join(f" Refused: {moved.refused}." for moved in shown if moved.refused)
    note = (
        f"Each of {len(variations) // 2} thresholds moved down and up by a fifth, one at a time. "
        f"{len(variations) - len(shown)} of the moves changed no action and are left out. "
        f"This only reports: picking the best row would fit the policy to one past.{refusals}"
    )
    header = ("Threshold", "From", "To", "Months changed", "BUYs", "False bottoms", "Missed windows")
    return Table("Sensitivity", note, header, "<>>>>>>", [row(moved) for moved in shown])
