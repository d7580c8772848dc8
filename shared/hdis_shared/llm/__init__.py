"""A language model on a short leash. It labels and words; it never calculates or decides."""

import logging
from typing import Protocol

from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.llm.config import ModelConfig
from hdis_shared.llm.question import Question, R


class Model(Protocol):
    def ask(self, question: Question[R]) -> R | str:
        """A reply that passed every check, or the reason that there is none."""


class _Misconfigured:
    def ask(self, question: Question[R]) -> str:
        return "an HDIS_LLM setting is wrong, and the log says which"


def begin(settings: Settings) -> Model | None:
    """None when no model is configured, and then nothing more is imported."""
    try:
        config = ModelConfig.from_env()
    except UserError as error:
        # A mistyped setting for an optional part must not stop the services from deciding.
        logging.getLogger(__name__).warning("The language model is not used. %s", error)
        return _Misconfigured()
    if config is None:
        return None
    from hdis_shared.llm.consultation import Consultation

    return Consultation(config, settings)
