"""The assessment's labels, in a buyer's words."""

from hdis_shared.model.decision import Action
from hdis_shared.model.market import RegimeName, Stage

ACTION_WORDS: dict[Action, str] = {
    "WAIT": "Wait",
    "WAIT_OR_RENT": "Wait, or keep renting",
    "PREPARE": "Prepare",
    "BUY_SELECTIVE": "Buy, selectively",
    "BUY_HIGH_CONVICTION": "Buy, with high conviction",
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
