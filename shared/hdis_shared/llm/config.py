"""Which model to ask, from the environment."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import env_number

DEADLINE = 30.0
MOST_DEADLINE = 40.0  # the bus redelivers an event that is not handled in 60 seconds
MOST_TEMPERATURE = 0.2
MAX_TOKENS = 200


@dataclass(frozen=True)
class ModelConfig:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    deadline: float = DEADLINE  # seconds, for all the calls and retries of one role in one run
    max_tokens: int = MAX_TOKENS
    temperature: float | None = 0.0  # None: not sent, for a model that accepts none

    @classmethod
    def from_env(cls) -> "ModelConfig | None":
        """None unless both the address and the model are set. OPENAI_* variables are never read."""
        base_url, model, key = (_text(f"HDIS_LLM_{name}") for name in ("BASE_URL", "MODEL", "API_KEY"))
        if not (base_url and model):
            return None
        if not _is_address(base_url):
            raise UserError(
                "HDIS_LLM_BASE_URL is not an http or https address without a password or query. "
                "Write it like http://127.0.0.1:8080/v1, and put any key in HDIS_LLM_API_KEY."
            )
        if not (key.isascii() and key.isprintable()):
            raise UserError("HDIS_LLM_API_KEY holds a character that no key has. Copy it again.")
        unsent = _text("HDIS_LLM_TEMPERATURE").lower() == "none"
        return cls(
            base_url,
            model,
            key,
            deadline=_within("HDIS_LLM_DEADLINE", DEADLINE, 0.1, MOST_DEADLINE),
            max_tokens=int(_within("HDIS_LLM_MAX_TOKENS", MAX_TOKENS, 1, 8000)),
            temperature=None if unsent else _within("HDIS_LLM_TEMPERATURE", 0, 0, MOST_TEMPERATURE),
        )


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _is_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        reachable = url.scheme in {"http", "https"} and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    return reachable and text.isprintable() and not any(mark in text for mark in "@?# ")


def _within(name: str, default: float, least: float, most: float) -> float:
    value = env_number(name, default)
    if not least <= value <= most:
        raise UserError(f"{name} is {value:g}. Set it between {least:g} and {most:g}.")
    return value
