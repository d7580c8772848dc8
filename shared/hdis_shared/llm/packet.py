"""The allow-list of what a model may see: summaries of one month. No series, no price and nothing about a buyer."""

from hdis_shared.model.signals import Signals


def labels(signals: Signals) -> dict[str, str]:
    known = {
        "momentum.trend": signals.momentum.trend,
        "inventory.trend": signals.inventory.trend,
        "rates.trend": signals.rates.trend,
        "affordability.state": signals.affordability.state,
        "turn.state": signals.turn.state if signals.turn else None,
    }
    return {name: label for name, label in known.items() if label}


def changes(signals: Signals) -> dict[str, str]:
    price, supply, hike = signals.momentum, signals.inventory, signals.rates.policy_year_change
    shares = {
        "momentum.year_change": price.year_change,
        "momentum.fall_from_peak": price.fall_from_peak,
        f"inventory.sales{'' if supply.sales_year_change is None else '_year'}_change": supply.sales_move
        if supply.trend
        else None,
        "inventory.listings_year_change": supply.listings_year_change,
    }
    points = {} if hike is None else {"rates.policy_year_change": f"{hike:+z.2f} points"}
    return {name: f"{share:+z.0%}" for name, share in shares.items() if share is not None} | points


def yes_no(fact: object) -> str:
    return "yes" if fact else "no"
