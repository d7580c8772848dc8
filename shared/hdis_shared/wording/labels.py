"""The assessment's labels, in a buyer's words."""

from hdis_shared.model.decision import Action
from hdis_shared.model.market import BreakRisk, Control, RegimeName, Stage
from hdis_shared.model.signals import AffordabilityState, InventoryTrend, PriceTrend, RateTrend, Signals
from hdis_shared.policy.schema import Component

ACTION_WORDS: dict[Action, str] = {
    "WAIT": "Wait",
    "WAIT_OR_RENT": "Wait, or keep renting",
    "PREPARE": "Prepare",
    "BUY_SELECTIVE": "Buy, selectively",
    "BUY_HIGH_CONVICTION": "Buy, with high conviction",
}
COMPONENT_WORDS: dict[Component, str] = {
    "PME": "prices have levelled off",
    "IS": "inventory has stopped rising",
    "SS": "sales are steady",
    "RPN": "rates are not rising",
    "AR": "payments are back within reach",
}
PRICE_WORDS: dict[PriceTrend, str] = {
    "accelerating_down": "prices are falling faster",
    "decline_decelerating": "prices are falling more slowly",
    "flat": "prices are about flat",
    "up": "prices are rising",
}
INVENTORY_WORDS: dict[InventoryTrend, str] = {
    "rising": "inventory is rising",
    "rising_slowing": "inventory is rising more slowly",
    "flat": "inventory is flat",
    "declining": "inventory is falling",
}
RATE_WORDS: dict[RateTrend, str] = {
    "rising": "interest rates are rising",
    "flat": "interest rates are flat",
    "falling": "interest rates are falling",
}
AFFORDABILITY_WORDS: dict[AffordabilityState, str] = {
    "frozen": "payments are far out of reach",
    "strained": "payments are a strain",
    "re_entry": "payments are within their usual range",
}
PLATEAU_WORDS = {True: "the market shows a plateau", False: "the market shows no plateau"}
CONTROL_WORDS: dict[Control, str] = {
    "seller_control": "sellers have the upper hand",
    "balanced": "neither side has the upper hand",
    "buyer_leverage": "buyers have room to negotiate",
}
REGIME_WORDS: dict[RegimeName, str] = {
    "affordability_freeze": "a market stalled by high payments",
    "rate_shock_correction": "a correction after a jump in rates",
    "liquidity_drought": "a slow market with few buyers",
    "demand_reacceleration": "a market where demand is returning",
    "speculative_unwind": "a boom unwinding",
}
STAGE_WORDS: dict[Stage, str] = {
    "early_decline": "early in a decline",
    "mid_decline": "midway through a decline",
    "late_decline": "late in a decline",
    "plateau": "on a plateau",
    "early_recovery": "early in a recovery",
}
BREAK_RISK_WORDS: dict[BreakRisk, str] = {
    "rates_rise": "rising rates",
    "listings_build": "more listings",
    "sales_fade": "fading sales",
    "prices_slip": "slipping prices",
    "affordability_strain": "strained budgets",
}


def trends(signals: Signals) -> dict[str, str]:
    """Each signal that is known, as a clause."""
    said = {
        "prices": PRICE_WORDS[signals.momentum.trend],
        "inventory": INVENTORY_WORDS[signals.inventory.trend],
        "rates": RATE_WORDS[signals.rates.trend],
    }
    state = signals.affordability.state
    return said | {"affordability": AFFORDABILITY_WORDS[state]} if state else said
