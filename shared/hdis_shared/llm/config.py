"""Which model to ask, from the environment."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Environment


class _Choice(Environment, env_prefix="HDIS_LLM_"):
    base_url: str = ""
    model: str = ""


class ModelConfig(_Choice):
    api_key: str = Field("", repr=False, pattern="^[ -~]*$")
    # Seconds, for all the calls and retries of one role in one run. The bus redelivers an event after 60.
    deadline: float = Field(30.0, ge=0.1, le=40)
    max_tokens: int = Field(200, ge=1, le=8000)
    temperature: float | None = Field(0.0, ge=0, le=0.2)  # None: not sent, for a model that accepts none
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high"] | None = None  # None: not sent

    @field_validator("temperature", mode="before")
    @classmethod
    def _unsent(cls, value: object) -> object:
        return None if str(value).lower() == "none" else value

    @classmethod
    def from_env(cls) -> "ModelConfig | None":
        """None unless both the address and the model are set. OPENAI_* variables are never read."""
        choice = _Choice.read()
        if not (choice.base_url and choice.model):
            return None
        if not _is_address(choice.base_url):
            raise UserError(
                "HDIS_LLM_BASE_URL is not an http or https address without a password or query. "
                "Write it like http://127.0.0.1:8080/v1, and put any key in HDIS_LLM_API_KEY."
            )
        return cls.read()


def _is_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        reachable = url.scheme in {"http", "https"} and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    return reachable and text.isprintable() and not any(mark in text for mark in "@?# ")
