"""Simulates the downside, and fans a market out to its buyers. JAX is loaded by the first simulation."""

from hdis_services.montecarlo.many import SHARES, RiskQuestion, Said, baseline_says, precedents_say
from hdis_services.montecarlo.step import (
    compilations,
    further_fall,
    precedent_prices,
    prepare,
    quantiles,
    simulate,
    simulations_run,
)

__all__ = [
    "SHARES",
    "RiskQuestion",
    "Said",
    "baseline_says",
    "compilations",
    "further_fall",
    "precedent_prices",
    "precedents_say",
    "prepare",
    "quantiles",
    "simulate",
    "simulations_run",
]
