"""Scores the buyer's room to negotiate."""

from hdis_services.leverage.step import control_of, score_leverage

__all__ = ["control_of", "score_leverage"]
