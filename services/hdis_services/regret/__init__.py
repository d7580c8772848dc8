"""Weighs the regret of buying early against that of waiting."""

from hdis_services.regret.step import score_regret

__all__ = ["score_regret"]
