"""The state of the market, in plain words."""

from collections.abc import Iterator

from hdis_services.memo.content import Item, Section, section
from hdis_services.memo.figures import roughly
from hdis_shared.data.series import SEGMENT_LABELS, SERIES
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.data import Watch
from hdis_shared.model.market import Origin
from hdis_shared.wording.formats import capital, counted, dollars, listed, month_name, percent
from hdis_shared.wording.labels import BREAK_RISK_WORDS, COMPONENT_WORDS, REGIME_WORDS, STAGE_WORDS


def market_state(state: Assessment) -> Section:
    items = {
        "Prices": _prices(state),
        "Inventory": _inventory(state),
        "Rates": _rates(state),
        "Plateau score": _plateau(state),
        "Buyer leverage": _leverage(state),
        "Reading": " ".join(_reading(state)),
        "To watch": _watch(state),
    }
    title = f"Market state in {month_name(state.month)}"
    return section(title, [Item(lead=lead, text=text) for lead, text in items.items() if text])


def _prices(state: Assessment) -> str:
    price = state.signals.momentum
    month = price.price - price.price / (1 + price.month_change)
    fall = price.price / (1 + price.fall_from_peak) - price.price
    peak = f"{-price.fall_from_peak:.1%} ({roughly(fall)}) below its peak" if price.fall_from_peak else "at its peak"
    return (
        f"The typical home costs {roughly(price.price)}, {peak}. It moved {percent(price.month_change)} "
        f"({roughly(month)}) in the month."
    )


def _inventory(state: Assessment) -> str:
    supply = state.signals.inventory
    change = supply.listings_year_change
    return (
        f"The homes for sale would take {supply.moi:.1f} months to sell. There are {abs(change):.1%} "
        f"{'more' if change > 0 else 'fewer'} than a year ago, and a sale takes {supply.days_on_market:.0f} days."
    )


def _rates(state: Assessment) -> str:
    rates, share = state.signals.rates, state.signals.affordability.payment_to_income
    burden = f" The typical payment takes {share:.0%} of a median income." if share else ""
    return f"The policy rate is {rates.policy_rate:.2f}% and a 5-year mortgage {rates.mortgage_rate:.2f}%.{burden}"


def _plateau(state: Assessment) -> str:
    plateau = state.plateau
    signs = [COMPONENT_WORDS[name] for name, on in plateau.components.items() if on]
    capped = ", capped while rates rise" if plateau.capped else ""
    streak = f" Steady for {counted(plateau.streak_months, 'month')}." if plateau.streak_months else ""
    met = f"Met: {'; '.join(signs)}." if signs else "No sign is met."
    return f"{plateau.probability:.2f} out of 1{capped}, from five signs that a fall has ended. {met}{streak}"


def _leverage(state: Assessment) -> str:
    leverage, price = state.leverage, need(state.purchase).price
    low, high = leverage.range_low, leverage.range_high
    room = f"{low:.0%} to {high:.0%} ({roughly(low * price)} to {roughly(high * price)})" if high else "nothing"
    observed = "No sale-to-list ratio is known."
    if leverage.sale_to_list_pct is not None:
        stand_in = "; that sale-to-list ratio is a stand-in for price cuts" if leverage.stand_in else ""
        observed = f"Homes actually sold at {leverage.sale_to_list_pct:.1f}% of asking{stand_in}."
    return f"{leverage.score:.2f} out of 1. As a rule of thumb, {room} off the asking price. {observed}"


def _reading(state: Assessment) -> Iterator[str]:
    regime, quality = state.regime, state.plateau.quality
    kind, stage = REGIME_WORDS[regime.regime], STAGE_WORDS[regime.cycle_stage]
    yield f"{capital(kind)}, {stage}{_by(regime.source)}."
    if state.plateau.detected:
        risks = listed(BREAK_RISK_WORDS[risk] for risk in quality.break_risks)
        grade = "is still forming" if quality.quality == "forming" else f"looks {quality.quality}"
        yield f"The plateau {grade}{f', at risk from {risks}' if risks else ''}{_by(quality.source)}."
    if state.focus != state.segment:
        yield f"The segment to follow is {SEGMENT_LABELS[state.focus]}."


def _by(source: Origin) -> str:
    return " (model-labelled)" if source == "model" else ""


def _watch(state: Assessment) -> str:
    later = "; ".join(map(_release, state.data.watch))
    return f"Out since, and not yet counted: {later}." if later else ""


def _release(watch: Watch) -> str:
    was = "" if watch.value_read is None else f", was {_value(watch.series, watch.value_read)}"
    return f"{SERIES[watch.series].label} {_value(watch.series, watch.value)} ({watch.period}{was})"


def _value(series: str, value: float) -> str:
    if series.endswith("_rate"):
        return f"{value:.2f}%"
    if series.endswith("_pct"):
        return f"{value:.1f}%"
    in_dollars = series in {"rent", "median_income"} or series.startswith("benchmark_price")
    return dollars(value) if in_dollars else f"{value:,.0f}"
