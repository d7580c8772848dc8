"""Simulates the downside, and fans a market out to its buyers. JAX is loaded by the first simulation."""

from hdis_services.montecarlo.step import (
    compilations,
    further_fall,
    precedent_prices,
    prepare,
    quantiles,
    simulate,
    simulations_run,
)

__all__ = ["compilations", "further_fall", "precedent_prices", "prepare", "quantiles", "simulate", "simulations_run"]
