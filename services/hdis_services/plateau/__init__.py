"""Scores how steady the market has become."""

from hdis_services.plateau.language_model import consult
from hdis_services.plateau.step import assess_plateau

__all__ = ["assess_plateau", "consult"]
