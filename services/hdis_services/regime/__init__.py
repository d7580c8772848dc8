"""Names the kind of market and its stage."""

from hdis_services.regime.language_model import consult
from hdis_services.regime.step import classify_regime

__all__ = ["classify_regime", "consult"]
