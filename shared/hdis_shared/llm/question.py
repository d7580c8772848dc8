"""What a role asks, and what comes back."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

Role = Literal["regime", "plateau", "narrator"]
Fault = Literal[
    "refusal", "cut_off", "empty", "schema", "signal", "label", "number", "price", "forecast", "advice", "claim"
]

# These can reach a memo, so none quotes the reply.
FAULT_WORDS: dict[Fault, str] = {
    "refusal": "was a refusal",
    "cut_off": "was cut off",
    "empty": "was empty",
    "schema": "did not fit the schema",
    "signal": "cited a signal that is absent or untrue",
    "label": "gave a label that the signals do not support",
    "number": "held a number",
    "price": "gave a price level or target",
    "forecast": "made a forecast",
    "advice": "gave advice or named an action",
    "claim": "said something that the signals cannot confirm",
}


class Reply(BaseModel):
    """The base of each role's schema."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


R = TypeVar("R", bound=Reply)


class RejectedError(Exception):
    def __init__(self, fault: Fault, hint: str = "") -> None:
        """`hint` helps the model in its retry. It goes nowhere else."""
        super().__init__(f"Your reply {FAULT_WORDS[fault]}. {hint}".strip())
        self.fault = fault


class NoReplyError(Exception):
    """The server gave nothing to judge. The message is ours, and never quotes the server."""


class Completion(NamedTuple):
    text: str
    fault: Fault | None = None  # one that the server itself reported
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass(frozen=True)
class Question(Generic[R]):
    role: Role
    version: int  # of the prompt
    prompt: str
    packet: Mapping[str, str]  # all that the model is shown of the market
    reply: type[R]
    check: Callable[[R], None]  # raises RejectedError

    @property
    def schema(self) -> dict[str, Any]:
        """A reply may cite only the packet's signals, so a server that enforces schemas is given their list."""
        schema = self.reply.model_json_schema()
        if cited := schema["properties"].get("signals_used"):
            cited["items"]["enum"] = self.signals
        return schema

    @property
    def signals(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.packet.items()]

    def messages(self, rejected: RejectedError | None = None) -> list[dict[str, str]]:
        shown = json.dumps(dict(self.packet))
        if rejected:
            shown += f"\n\n{rejected} Answer again. Use only the signals above, and give only the JSON object."
        return [{"role": "system", "content": self.prompt}, {"role": "user", "content": shown}]

    def judge(self, completion: Completion) -> R | RejectedError:
        if completion.fault or not completion.text.strip():
            return RejectedError(completion.fault or "empty")
        try:
            reply = self.reply.model_validate_json(completion.text)
            if not set(getattr(reply, "signals_used", ())) <= set(self.signals):
                raise RejectedError("signal", "Copy each one from the signals, as name=value.")
            self.check(reply)
        except ValidationError:
            return RejectedError("schema")
        except RejectedError as rejected:
            return rejected
        return reply
