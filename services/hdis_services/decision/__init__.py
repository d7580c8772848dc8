"""Applies the table and the guards, and owns the ledger."""

from hdis_services.decision.step import after, decide, scores_of
from hdis_services.decision.table import conviction_gates

__all__ = ["after", "conviction_gates", "decide", "scores_of"]
