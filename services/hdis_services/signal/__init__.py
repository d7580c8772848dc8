"""Turns raw series into monthly summaries, each as it was judged at the time."""

from hdis_services.signal.judge import Judge, Judgement
from hdis_services.signal.season import adjust
from hdis_services.signal.step import compute_signals

__all__ = ["Judge", "Judgement", "adjust", "compute_signals"]
