"""The market's six panels, the three signs first: each a verdict, a sentence of figures and a chart."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from hdis.web import plain
from hdis_shared import charts
from hdis_shared.base.formats import dollars, month_name, percent
from hdis_shared.charts import Band, Bars, Chart, Line, Mark, Markers, Threshold
from hdis_shared.data.series import SEGMENT_LABELS
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.turn import SignName
from hdis_shared.policy.schema import Policy
from hdis_shared.wording import market, turn
from hdis_shared.wording.places import against_last_year


class Panel(NamedTuple):
    verdict: str
    figures: str
    chart: Chart
    sign: bool = False
    holds: bool | None = None  # None is a sign that is not known


def panels(state: Assessment, policy: Policy) -> list[Panel]:
    return [build(state, policy) for build in (_prices, _inventory, _rates, _affordability, _leverage, _plateau)]


def _sign(state: Assessment, name: SignName, more: str, chart: Chart) -> Panel:
    """In the call's own words, so that the two give one verdict."""
    sign = next(sign for sign in turn.signs(need(state.turn)) if sign.name == name)
    return Panel(sign.title, f"{sign.figure} {more}", chart, sign=True, holds=sign.holds)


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
    """`title` has a place for the type of home, so that no chart can be taken for another's."""
    months = state.history.month
    names = [month_name(month) for month in months]
    lines = (line for line in series if isinstance(line, Line))
    told = " ".join(
        f"{line.label}: {describe(names, line.values, lambda v: tick(float(f'{v:.3g}')))}" for line in lines
    )
    return Chart(title.format(SEGMENT_LABELS[state.segment]), told, months, series, guides, tick, include)


def _prices(state: Assessment, policy: Policy) -> Panel:
    price, band, window = state.signals.momentum, policy.plateau.slope_band, policy.signals.window_months
    figures = (
        f"The typical price is {dollars(round(price.price, -2))}. It has moved {percent(price.slope)} a month over "
        f"the last {window} months, and {percent(price.year_change)} in a year."
    )
    series: list[Line | Bars] = [
        Bars("Monthly change", state.history.month_change, charts.PALE_BLUE),
        Line(f"{window}-month trend", state.history.slope, charts.INK),
    ]
    chart = _chart(state, "Monthly change in the price of {}", series, [Band(-band, band, "Flat")], charts.per_cent)
    if state.turn:
        typical = f"The typical price is {dollars(round(price.price, -2))}, {against_last_year(price.year_change)}."
        return _sign(state, "prices", typical, chart)
    return Panel(market.trends(state.signals)["prices"], figures, chart)


def _inventory(state: Assessment, policy: Policy) -> Panel:
    pace = market.inventory(state.signals)
    if state.turn is None:
        chart = _chart(state, "Months it would take to sell the listed {}", [Line("Months", state.history.moi)])
        return Panel(market.trends(state.signals)["inventory"], pace, chart)
    line = Line("Change", state.history.listings_year_change)
    chart = _chart(state, "How many {} are for sale, against a year earlier", [line], (), charts.per_cent, (0,))
    return _sign(state, "supply", pace, chart)


def _rates(state: Assessment, policy: Policy) -> Panel:
    rates = state.signals.rates
    figures = (
        f"{market.mortgage_rate(rates)} The Bank of Canada's rate was {rates.policy_rate:.2f}% "
        f"when {month_name(state.month)} was judged."
    )
    series = [
        Line("Five-year mortgage", state.history.mortgage_rate),
        Line("Bank of Canada", state.history.policy_rate),
    ]
    chart = _chart(state, "Interest rates, as known when each month was judged", series, tick="{:zg}%".format)
    if state.turn:
        return _sign(state, "rates", market.mortgage_rate(rates), chart)
    # The trend is the judged month's, and a newer mortgage rate may have moved the other way since.
    newer = rates.for_costs is not None and rates.for_costs.period[:7] > state.month
    trend = market.trends(state.signals)["rates"]
    return Panel(f"as of {month_name(state.month)}, {trend}" if newer else trend, figures, chart)


def _affordability(state: Assessment, policy: Policy) -> Panel:
    cost = state.signals.affordability
    share = "" if cost.payment_to_income is None else f", or {cost.payment_to_income:.0%} of the median income"
    lease = "" if cost.rent is None else f" A lease costs about {dollars(cost.rent)}."
    figures = f"The mortgage on a typical home costs {dollars(cost.payment)} a month{share}.{lease}"
    title = "How far payments on {} strain incomes; 0 is the average of recent years"
    guides = [Threshold(policy.plateau.z_max, "High")]
    chart = _chart(state, title, [Line("Strain", state.history.affordability_z)], guides, include=(0,))
    return Panel(
        market.trends(state.signals).get("affordability", "the strain on incomes is not known"), figures, chart
    )


def _leverage(state: Assessment, policy: Policy) -> Panel:
    method = policy.leverage
    figures, history = market.discount(state), state.history
    if state.signals.inventory.moi is not None:
        figures = f"Buyers' leverage scores {plain.points(state.leverage.score)} out of 100. {figures}"
    scores = zip(history.leverage, history.moi, strict=True)
    line = Line("Leverage", [None if moi is None else 100 * score for score, moi in scores])
    guides = [Band(100 * method.balanced, 100 * method.buyer, "Even")]
    title = "Buyers' leverage in {}: 0 favours sellers, and 100 buyers"
    return Panel(market.room(state), figures, _chart(state, title, [line], guides, include=(0, 100)))


def _plateau(state: Assessment, policy: Policy) -> Panel:
    plateau, method, history = state.plateau, policy.plateau, state.history
    points = {name: [method.points[name] if on else 0 for on in met] for name, met in history.components.items()}
    scores = [round(100 * score) for score in history.probability]
    capped = [score if sum(month) > score else None for score, *month in zip(scores, *points.values(), strict=True)]
    series: list[Bars | Markers] = [Bars(label, points[name]) for name, label in plain.COMPONENTS.items()]
    series += [Markers("Capped", capped, Mark("triangle_down"))] if any(capped) else []
    figures = (
        f"The plateau score is {plain.points(plateau.probability)} out of 100"
        f"{', capped while rates rise' if plateau.capped else ''}. "
        f"A month counts as steady from {plain.points(method.prepare)}."
    )
    guides = [Threshold(100 * method.prepare, "Steady")]
    chart = _chart(state, "The plateau score of {}, check by check", series, guides, include=(0, 100))
    told = describe([month_name(month) for month in history.month], scores, "{:.0f}".format)
    return Panel("the plateau score", figures, replace(chart, description=told))
