"""The rule-based regime. Where signals disagree, the more cautious label wins."""

from hdis_shared.model.market import Analogue, Regime, RegimeName, Stage
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import RegimePolicy

ANALOGUES: dict[RegimeName, Analogue] = {
    "rate_shock_correction": "2022-2023",
    "affordability_freeze": "1989-1996",
    "demand_reacceleration": "2020-2021",
    "speculative_unwind": "2017-2018",
    "liquidity_drought": "2008-2009",
}


def regime_by_rules(signals: Signals, method: RegimePolicy) -> Regime:
    matches = _matches(signals, method)
    name: RegimeName = matches[0] if matches else "liquidity_drought"
    trends = {"rates": signals.rates.trend, "inventory": signals.inventory.trend, "momentum": signals.momentum.trend}
    used = [f"{signal}.trend={trend}" for signal, trend in trends.items() if trend]
    if signals.affordability.state:
        used.append(f"affordability.state={signals.affordability.state}")
    return Regime(
        regime=name,
        cycle_stage=_stage(signals, method),
        analogue=ANALOGUES[name],
        signals_used=tuple(used),
        confidence="low" if not matches else "high" if len(matches) == 1 else "medium",
        source="rules",
    )


def _matches(signals: Signals, method: RegimePolicy) -> list[RegimeName]:
    """Every regime that fits, in order of precedence."""
    price, supply = signals.momentum, signals.inventory
    rising, easing = price.trend == "up", supply.trend in {"flat", "declining"}
    hiked = (signals.rates.policy_year_change or 0.0) >= method.shock_points
    unwinding = price.fall_from_peak <= method.unwind_fall and price.year_change <= method.unwind_year_change
    fits: dict[RegimeName, bool] = {
        "rate_shock_correction": hiked and (not rising or price.fall_from_peak <= method.early_fall),
        "affordability_freeze": signals.affordability.state in {"frozen", "strained"} and not rising,
        "speculative_unwind": unwinding and not rising,
        "liquidity_drought": not easing and supply.sales_move < method.recovery_sales_change,
        "demand_reacceleration": price.slope > 0 and (easing or rising),
    }
    return [name for name, fit in fits.items() if fit]


def _stage(signals: Signals, method: RegimePolicy) -> Stage:
    price, rates_calm = signals.momentum, signals.rates.trend != "rising"
    if rates_calm and signals.inventory.trend in {"flat", "declining"} and price.trend in {"flat", "up"}:
        return "plateau" if price.trend == "flat" else "early_recovery"
    if price.fall_from_peak > method.early_fall:
        return "early_decline"
    if price.fall_from_peak <= method.late_fall and rates_calm and price.trend != "accelerating_down":
        return "late_decline"
    return "mid_decline"
