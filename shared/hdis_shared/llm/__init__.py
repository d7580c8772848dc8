"""A language model on a short leash. It labels and words; it never calculates or decides."""

from typing import TYPE_CHECKING

from hdis_shared.llm.config import ModelConfig
from hdis_shared.settings import Settings

if TYPE_CHECKING:
    from hdis_shared.llm.consultation import Consultation


def begin(settings: Settings) -> "Consultation | None":
    """None when no model is configured, and then nothing more is imported."""
    config = ModelConfig.from_env()
    if config is None:
        return None
    from hdis_shared.llm.consultation import Consultation

    return Consultation(config, settings)
