"""Scores the buyer's room to negotiate."""

from hdis_services.leverage.step import score_leverage

__all__ = ["score_leverage"]
