"""The rule-based reading of how well a plateau might hold."""

from hdis_shared.model.market import BreakRisk, Level, PlateauMonth, Quality
from hdis_shared.model.signals import Signals
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook
from hdis_shared.rulebook.market_guards import price_held, supply


def quality_by_rules(plateau: PlateauMonth, signals: Signals, policy: Policy) -> Quality:
    met = plateau.components
    supply_eased = all(c.met for c in supply(signals, policy.guards))
    prices_held = all(c.met for c in price_held(signals, policy.guards))
    risks: dict[BreakRisk, bool] = {
        "rates_rise": not met["RPN"],
        "listings_build": not (met["IS"] and supply_eased),
        "sales_fade": not rulebook(policy).market_checks(signals)["SS"][0].met,
        "prices_slip": not prices_held,
        "affordability_strain": not met["AR"],
    }
    durable = plateau.status == "ACTION_ZONE" and plateau.streak_months >= policy.plateau.durable_months
    forming = plateau.detected and (supply_eased or prices_held)
    downside: Level = "low" if durable else "medium" if forming else "high"
    tightening = (signals.inventory.trend == "declining") + (signals.momentum.trend == "up")
    levels: tuple[Level, ...] = ("low", "medium", "high")
    return Quality(
        quality="durable" if durable else "forming" if forming else "fragile",
        downside_risk=downside,
        upside_risk=levels[tightening],
        break_risks=tuple(risk for risk, present in risks.items() if present),
        source="rules",
    )
