"""Simulates the downside, and fans a market out to its buyers. JAX is loaded by the first simulation."""

from hdis_services.montecarlo.step import compilations, prepare, quantiles, simulate, simulations_run

__all__ = ["compilations", "prepare", "quantiles", "simulate", "simulations_run"]
