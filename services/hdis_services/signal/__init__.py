"""Turns raw series into monthly summaries, each as it was judged at the time."""

from hdis_services.signal.judge import Judge
from hdis_services.signal.season import adjust
from hdis_services.signal.step import compute_signals

__all__ = ["Judge", "adjust", "compute_signals"]
