"""The market's figures and labels, in words that agree with the checks shown beside them."""

from hdis_shared.model.assessment import Assessment
from hdis_shared.model.market import Control
from hdis_shared.model.signals import AffordabilityState, InventoryTrend, Momentum, Rates, Signals
from hdis_shared.policy.schema import Component, RulebookNumber
from hdis_shared.wording.clauses import month_spans, months, period_name, sentence
from hdis_shared.wording.places import against_asking, homes_in

CONTROL_WORDS: dict[Control, str] = {
    "seller_control": "sellers have the upper hand",
    "balanced": "neither side has the upper hand",
    "buyer_leverage": "buyers have room to negotiate",
}
# A z-score compares payments with their own recent past. It does not say that anyone can afford them.
AFFORDABILITY_WORDS: dict[AffordabilityState, str] = {
    "frozen": "payments are extreme even for recent years",
    "strained": "payments are very high even for recent years",
    "re_entry": "payments are within their range of recent years",
}
_PAYMENTS = "payments are within their recent range, or no more than a lease costs"
COMPONENT_WORDS: dict[RulebookNumber, dict[Component, str]] = {
    1: {
        "PME": "prices are flat and not weakening",
        "IS": "inventory has stopped rising",
        "SS": "sales are steady",
        "RPN": "no interest rate is rising",
        "AR": _PAYMENTS,
    },
    2: {
        "PME": "the fall in prices has ended, or all but ended",
        "IS": "homes sell at least as fast as a year ago",
        "SS": "sales are close to last year's, or above",
        "RPN": "no interest rate is rising much",
        "AR": _PAYMENTS,
    },
}
_INVENTORY: dict[InventoryTrend, str] = {
    "rising": "inventory is rising",
    "rising_slowing": "inventory is rising more slowly",
    "flat": "inventory is flat",
    "declining": "inventory is falling",
}
_INVENTORY_ON_THE_YEAR: dict[InventoryTrend, str] = {
    "rising": "months of inventory are up on last year",
    "rising_slowing": "months of inventory are up on last year, by less than before",
    "flat": "months of inventory are just under last year's",
    "declining": "months of inventory are down on last year",
}


def trends(signals: Signals) -> dict[str, str]:
    """Each signal that is known, as a clause."""
    stock, state = signals.inventory, signals.affordability.state
    words = _INVENTORY if stock.moi_year_change is None else _INVENTORY_ON_THE_YEAR
    said = {
        "prices": _prices(signals.momentum),
        "inventory": words[stock.trend] if stock.trend else "how inventory compares with last year is not known",
        "rates": _rates(signals.rates),
    }
    return said | {"affordability": AFFORDABILITY_WORDS[state]} if state else said


def _prices(price: Momentum) -> str:
    if price.trend == "flat":
        if price.slope < 0:
            return "prices are slipping slowly"
        return (
            "prices are about flat, with less strength than before" if price.curvature < 0 else "prices are about flat"
        )
    if price.trend == "up":
        return "prices are rising"
    # The trend compares quarters. A pace is named only if the latest month, which a chart shows last, bears it out.
    if price.trend == "decline_decelerating" and price.month_change > price.slope - price.curvature:
        return "prices are falling more slowly"
    if price.curvature < 0 and price.month_change <= price.slope:
        return "prices are falling faster"
    return "prices are still falling"


def _rates(rates: Rates) -> str:
    if rates.trend == "rising" and rates.policy_change <= 0:
        return (
            f"mortgage rates are rising, though the Bank of Canada {'cut' if rates.policy_change else 'held'} its rate"
        )
    return {"rising": "interest rates are rising", "flat": "interest rates are about flat"}.get(
        rates.trend, "interest rates are falling"
    )


def mortgage_rate(rates: Rates) -> str:
    """The rate behind a buyer's costs, with its date and its own change."""
    kind = "posted" if rates.mortgage_series == "posted_rate" else "average"
    said = f"The {kind} five-year mortgage rate is {rates.going_rate:.2f}%"
    if (dated := rates.for_costs) is None:
        return f"{said}."
    moved = (
        f"{'up' if dated.change > 0 else 'down'} from {dated.rate - dated.change:.2f}%"
        if dated.change
        else "the same as"
    )
    return f"{said} ({period_name(dated.period)}), {moved} {months(dated.months)} earlier."


def inventory(signals: Signals) -> str:
    """Months of inventory and days on market, named for what they are."""
    stock = signals.inventory
    days = "" if stock.days_on_market is None else f" A sale takes {stock.days_on_market:.0f} days."
    if stock.moi is None:
        return f"The recent months' sales and listings are not stored.{days}"
    takes = f"the homes for sale would take {stock.moi:.1f} months to sell"
    if signals.turn is None:
        return f"Adjusted for season, {takes}.{days}"
    if stock.moi_year_ago is None:
        return f"At the recent pace, {takes}.{days}"
    pace = month_spans(signals.turn.signs.supply.only) or "the last three months"
    return f"At the pace of {pace}, {takes}, against {stock.moi_year_ago:.1f} a year ago.{days}"


def room_is_known(state: Assessment) -> bool:
    """A missing figure scores nothing, so the leverage score alone would make sellers look stronger than they are."""
    stock = state.signals.inventory
    cuts = stock.price_cut_pct is not None or state.leverage.stand_in
    return cuts and None not in (stock.moi, stock.days_on_market)


def room(state: Assessment) -> str:
    """Who has the upper hand, as a clause."""
    if room_is_known(state):
        return CONTROL_WORDS[state.leverage.control]
    return f"room to negotiate is {'not' if state.signals.inventory.moi is None else 'only partly'} known"


def discount(state: Assessment) -> str:
    """What homes sell for against their asking price, and the range that follows from it."""
    leverage, local = state.leverage, state.local
    if leverage.range_source == "place" and local and local.sale_to_list_pct:
        seen = sentence(f"{homes_in(local.place, local.home_types)} sold {against_asking(local.sale_to_list_pct)}")
    elif leverage.sale_to_list_pct is not None:
        seen = f"Homes sold {against_asking(leverage.sale_to_list_pct)} on average."
    else:
        return "The usual discount off the asking price is not known."
    return f"{seen} {expected_discount(state)}"


def expected_discount(state: Assessment) -> str:
    leverage = state.leverage
    low, high = round(100 * leverage.range_low), round(100 * leverage.range_high)
    if not high:
        return "Expect no discount."
    span = f"{low}% to {high}%" if low else f"up to {high}%"
    if leverage.range_source == "rule_of_thumb":
        return f"Policy 1's rule of thumb is {span} off."
    return f"Expect {span} off."


def negotiation(state: Assessment) -> str:
    return f"{sentence(room(state))} {discount(state)}"
