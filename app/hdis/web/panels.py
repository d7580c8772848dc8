"""The dashboard's six panels: each a verdict, a sentence of figures and a chart."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from hdis.web import plain
from hdis_shared import charts
from hdis_shared.charts import Band, Bars, Chart, Line, Mark, Markers, Threshold
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.signals import RateTrend
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.formats import dollars, month_name, percent
from hdis_shared.wording.labels import AFFORDABILITY_WORDS, CONTROL_WORDS, INVENTORY_WORDS, PRICE_WORDS, RATE_WORDS


class Panel(NamedTuple):
    verdict: str
    figures: str
    chart: Chart
    lamp: RateTrend | None = None


def panels(state: Assessment, policy: Policy) -> list[Panel]:
    return [build(state, policy) for build in (_signs, _leverage, _inventory, _prices, _rates, _affordability)]


def describe(periods: Sequence[str], values: Sequence[float | None], show: Callable[[float], str]) -> str:
    """A series in a sentence, for those who cannot see its chart."""
    known = [(period, value) for period, value in zip(periods, values, strict=True) if value is not None]
    if not known:
        return "No values are known."
    points = (known[0], known[-1], min(known, key=lambda point: point[1]), max(known, key=lambda point: point[1]))
    return "From {} to {}. Lowest {}; highest {}.".format(*(f"{show(v)} in {period}" for period, v in points))


def _chart(
    state: Assessment,
    title: str,
    series: Sequence[Line | Bars | Markers],
    guides: Sequence[Threshold | Band] = (),
    tick: Callable[[float], str] = charts.plain,
    include: Sequence[float] = (),
) -> Chart:
    months = state.history.month
    names = [month_name(month) for month in months]
    lines = (line for line in series if isinstance(line, Line))
    told = " ".join(
        f"{line.label}: {describe(names, line.values, lambda v: tick(float(f'{v:.3g}')))}" for line in lines
    )
    return Chart(title, told, months, series, guides, tick, include, legend=True)


def _signs(state: Assessment, policy: Policy) -> Panel:
    plateau, rules = state.plateau, policy.plateau
    points = {name: [on * rules.points[name] for on in lit] for name, lit in state.history.components.items()}
    bars = [Bars(label, [each / 100 for each in points[name]]) for name, label in plain.COMPONENTS.items()]
    scores = state.history.probability
    capped = [
        score if sum(month) / 100 > score else None for score, *month in zip(scores, *points.values(), strict=True)
    ]
    marks = [Markers("Capped", capped, Mark("triangle_down"))] if any(capped) else []
    guides = [Threshold(level, f"{level:.2f}") for level in (rules.prepare, rules.action)]
    figures = (
        f"{sum(plateau.components.values())} of 5 signs are met, for a plateau score of {plateau.probability:.2f}"
        f"{', capped while rates rise' if plateau.capped else ''}. "
        f"A month counts as steady from {rules.prepare:.2f}."
    )
    chart = _chart(state, "The plateau score and the signs that make it up", [*bars, *marks], guides, include=(0, 1))
    told = describe([month_name(month) for month in map(str, chart.periods)], scores, "{:.2f}".format)
    return Panel(plain.STATUS[plateau.status], figures, replace(chart, description=told))


def _leverage(state: Assessment, policy: Policy) -> Panel:
    leverage, rules = state.leverage, policy.leverage
    sold = leverage.sale_to_list_pct
    partial = sold is None and state.signals.inventory.price_cut_pct is None
    observed = "No sale-to-list ratio is known" if sold is None else f"Homes sell at {sold:.1f}% of asking"
    figures = (
        f"Leverage {leverage.score:.2f}. Rule of thumb: {leverage.range_low:.0%} to {leverage.range_high:.0%} off. "
        f"{observed}{' (a stand-in for price cuts)' * leverage.stand_in}{', which lowers the score' * partial}."
    )
    line = Line("Buyer leverage: 0 favours sellers, 1 buyers", state.history.leverage)
    guides = [Band(rules.balanced, rules.buyer, "Even")]
    verdict = "Room to negotiate is only partly known" if partial else CONTROL_WORDS[leverage.control]
    return Panel(verdict, figures, _chart(state, "Buyer leverage by month", [line], guides, include=(0, 1)))


def _inventory(state: Assessment, policy: Policy) -> Panel:
    supply = state.signals.inventory
    figures = (
        f"{supply.moi:.1f} months of supply, {supply.moi_change:+z.2f} a month over the last "
        f"{policy.signals.window_months}. Listings are {percent(supply.listings_year_change, 0)} on a year ago."
    )
    line = Line("Months to sell every listed home", state.history.moi)
    return Panel(INVENTORY_WORDS[supply.trend], figures, _chart(state, "Months of inventory", [line]))


def _prices(state: Assessment, policy: Policy) -> Panel:
    price, band, window = state.signals.momentum, policy.plateau.slope_band, policy.signals.window_months
    figures = (
        f"Benchmark {dollars(price.price)}: {percent(price.slope, 2)} a month lately, "
        f"{percent(price.year_change)} in a year, {percent(price.fall_from_peak, 0)} from its peak."
    )
    series: list[Line | Bars] = [
        Bars("Monthly change", state.history.month_change, "#7f9fbd"),
        Line(f"{window}-month trend", state.history.slope, charts.INK),
    ]
    guides = [Band(-band, band, f"±{charts.per_cent(band)}")]
    chart = _chart(state, "Monthly change in the benchmark price", series, guides, charts.per_cent)
    return Panel(PRICE_WORDS[price.trend], figures, chart)


def _rates(state: Assessment, policy: Policy) -> Panel:
    rates = state.signals.rates
    mortgage = "Posted 5-year" if rates.mortgage_series == "posted_rate" else "5-year fixed"
    figures = (
        f"{mortgage} {rates.mortgage_rate:.2f}%; policy rate {rates.policy_rate:.2f}%. Over "
        f"{policy.signals.window_months} months: mortgages {_moved(rates.mortgage_change)}, "
        f"policy rate {_moved(rates.policy_change)}."
    )
    series = [
        Line(f"{mortgage} mortgage", state.history.mortgage_rate),
        Line("Policy rate", state.history.policy_rate),
    ]
    chart = _chart(state, "Interest rates by month", series, tick=lambda rate: f"{rate:zg}%")
    return Panel(RATE_WORDS[rates.trend], figures, chart, rates.trend)


def _moved(points: float) -> str:
    return f"{'up' if points > 0 else 'down'} {abs(points):.2f}" if round(points, 2) else "unchanged"


def _affordability(state: Assessment, policy: Policy) -> Panel:
    cost = state.signals.affordability
    share = "" if cost.payment_to_income is None else f", {cost.payment_to_income:.0%} of median income"
    rent = "No market rent is known" if cost.rent is None else f"Market rent is {dollars(cost.rent)}"
    figures = f"A typical mortgage costs {dollars(cost.payment)} a month{share}. {rent}."
    line = Line("Strain on income; 0 is the long-run norm", state.history.affordability_z)
    chart = _chart(
        state, "Strain of payments on income", [line], [Threshold(policy.plateau.z_max, "Strained")], include=(0,)
    )
    return Panel(AFFORDABILITY_WORDS[cost.state] if cost.state else "Affordability is not known", figures, chart)
