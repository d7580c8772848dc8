"""One chat completion from any server that speaks OpenAI's protocol. The only module that imports openai."""

import asyncio
import threading
from concurrent.futures import Future
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from hdis_shared.llm.config import ModelConfig
from hdis_shared.llm.question import Completion, Fault, NoReplyError

MOST_BYTES = 256_000
TIMED_OUT = "the model did not answer in time"
# The client reads the last of these back, to know how to hand over the response.
_HEADERS = {"host", "accept", "content-type", "content-length", "user-agent", "x-stainless-raw-response"}
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_FINISHES: dict[str | None, Fault] = {"length": "cut_off", "content_filter": "refusal"}
_CURES = {401: "HDIS_LLM_API_KEY", 403: "HDIS_LLM_API_KEY", 404: "HDIS_LLM_BASE_URL and HDIS_LLM_MODEL"}
_REFUSED = {
    "temperature": "the model takes no temperature; set HDIS_LLM_TEMPERATURE=none",
    "reasoning": "the model does not take that reasoning effort; change or unset HDIS_LLM_REASONING_EFFORT",
}


# The client does not validate what a server sends, so these do.
class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: NonNegativeInt = Field(0, lt=2**32)
    completion_tokens: NonNegativeInt = Field(0, lt=2**32)


class _Response(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def complete(
    config: ModelConfig, messages: list[dict[str, str]], name: str, schema: dict[str, Any], seconds: float
) -> Completion:
    """Returns or raises NoReplyError within `seconds`, even if the server drips bytes or its name never resolves."""
    request: dict[str, Any] = {
        "model": config.model,
        "messages": messages,
        "response_format": {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": schema}},
        "max_tokens": config.max_tokens,
    }
    if config.temperature is not None:
        request["temperature"] = config.temperature
    if config.reasoning_effort:
        request["reasoning_effort"] = config.reasoning_effort
    body: Future[bytes] = Future()

    def work() -> None:
        try:
            body.set_result(asyncio.run(asyncio.wait_for(_exchange(config, request), seconds)))
        except Exception as error:
            body.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return _completion(body.result(seconds))
    except NoReplyError:
        raise
    except Exception as error:  # whatever goes wrong out there, rules can still answer
        raise NoReplyError(_explain(error)) from error


async def _exchange(config: ModelConfig, request: dict[str, Any]) -> bytes:
    async def own_headers(outgoing: Any) -> None:
        # The client adds an organization, a project and more from OPENAI_* variables. They are for another server.
        for header in set(outgoing.headers) - _HEADERS:
            del outgoing.headers[header]
        if config.api_key:
            outgoing.headers["authorization"] = f"Bearer {config.api_key}"

    http = openai.DefaultAsyncHttpxClient(
        follow_redirects=False,
        trust_env=urlsplit(config.base_url).hostname not in _LOOPBACK,  # a proxy cannot reach our loopback
        event_hooks={"request": [own_headers]},
    )
    async with openai.AsyncOpenAI(base_url=config.base_url, api_key="-", max_retries=0, http_client=http) as client:
        try:
            return await _post(client, request)
        except openai.BadRequestError as error:
            if "max_tokens" not in error.message:
                raise
            request["max_completion_tokens"] = request.pop("max_tokens")  # all that newer models accept
            return await _post(client, request)


async def _post(client: openai.AsyncOpenAI, request: dict[str, Any]) -> bytes:
    body = b""
    async with client.chat.completions.with_streaming_response.create(**request) as response:
        async for chunk in response.iter_bytes():
            body += chunk
            if len(body) > MOST_BYTES:
                raise NoReplyError("the model's server sent far too much")
    return body


def _completion(body: bytes) -> Completion:
    response = _Response.model_validate_json(body)
    choice, usage = response.choices[0], response.usage or _Usage()
    fault = "refusal" if choice.message.refusal else _FINISHES.get(choice.finish_reason)
    text = choice.message.refusal or choice.message.content or ""
    return Completion(text, fault, usage.prompt_tokens, usage.completion_tokens)


def _explain(error: Exception) -> str:
    if isinstance(error, TimeoutError | openai.APITimeoutError):
        return TIMED_OUT
    if isinstance(error, ValidationError):
        return "the model's server did not send a chat completion"
    if isinstance(error, openai.APIConnectionError):
        return "the model's server could not be reached"
    if not isinstance(error, openai.APIStatusError):
        return f"the call to the model broke off ({type(error).__name__})"
    for word, refusal in _REFUSED.items():
        if error.status_code == HTTPStatus.BAD_REQUEST and word in error.message:
            return refusal
    cure = f"; check {_CURES[error.status_code]}" if error.status_code in _CURES else ""
    return f"the model's server answered {error.status_code}{cure}"
