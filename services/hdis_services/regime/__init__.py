"""Names the kind of market and its stage."""

from hdis_services.regime.step import classify_regime

__all__ = ["classify_regime"]
