"""Events as bytes, laid out so that a service can carry along the sections it has no use for.

The state that travels through the services is plain JSON with each section on a line of its own, indented by its depth.
Compact JSON never holds a line break, so a reader can split there without parsing. It validates a section when a step
first asks for it, and writes out again only the sections that the step replaced.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, TypeAdapter

from hdis_shared.events.base import E, Event
from hdis_shared.events.internal import RunEvent
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.market import Market
from hdis_shared.policy.schema import Policy

M = TypeVar("M", bound=BaseModel)
CARRIED = "carried"
# For a handler's parameter. Its state is for reading, `model_copy`, `follow` and publishing: never dump or compare it.
Carried = Annotated[E, CARRIED]

_STATES: dict[str, type[BaseModel]] = {"market": Market, "assessment": Assessment, "last_month": Assessment}
_SOURCE = "_source"


def encode(event: Event) -> bytes:
    return _join(event, 0) if isinstance(event, RunEvent) else event.model_dump_json().encode()


def carry(kind: type[M], body: bytes, depth: int = 0) -> M:
    """A body that is not laid out this way, such as one from release 1, is validated whole."""
    opening = b"{" + _margin(depth)
    if body.startswith(opening) and body.endswith(b"}"):
        lines = body[len(opening) : -1].split(b"," + _margin(depth))
        sections = {name.decode(errors="replace"): text for name, _, text in (line.partition(b'":') for line in lines)}
        if len(sections) == len(lines) and sections.keys() >= _field_names(kind):
            state = _lazy(kind).__new__(_lazy(kind))
            state.__setstate__(
                {"__dict__": {_SOURCE: _Source(kind, sections, depth)}, "__pydantic_fields_set__": set()}
            )
            return state  # type: ignore[no-any-return]
    return kind.model_validate_json(body)


class _Source:
    """The sections as they came, and those that have been read. Copies of a state share it."""

    def __init__(self, kind: type[BaseModel], sections: dict[str, bytes], depth: int) -> None:
        self.kind, self.sections, self.depth = kind, sections, depth
        self._values: dict[str, object] = {}

    def read(self, name: str) -> object:
        if name not in self._values:
            text = self.sections[name]
            if name in _STATES and text != b"null":
                self._values[name] = carry(_STATES[name], text, self.depth + 1)
            else:
                self._values[name] = (
                    _policy(text) if name == "policy" else _adapter(self.kind, name).validate_json(text)
                )
        return self._values[name]


@cache
def _lazy(kind: type[BaseModel]) -> Any:
    """A subclass whose instances hold only the sections that were replaced."""

    class Lazy(kind):  # type: ignore[misc, valid-type]
        def __getattr__(self, name: str) -> object:
            if name not in _field_names(kind):
                raise AttributeError(f"{kind.__name__} has no {name}")
            return self.__dict__[_SOURCE].read(name)

        def __iter__(self) -> Iterator[tuple[str, object]]:
            return ((name, getattr(self, name)) for name in kind.model_fields)

    return Lazy


def _join(model: BaseModel, depth: int) -> bytes:
    source: _Source | None = model.__dict__.get(_SOURCE)
    kind = source.kind if source else type(model)
    sections = dict(source.sections) if source else {}
    for name in (name for name in model.__dict__ if name != _SOURCE) if source else _written_names(kind):
        value = getattr(model, name)
        if name in _STATES and value is not None:
            sections[name] = _join(value, depth + 1)
        else:
            sections[name] = _policy_text(value) if name == "policy" else _adapter(kind, name).dump_json(value)
    margin = _margin(depth)
    return b"{%b}" % b",".join([b'%b%b":%b' % (margin, name.encode(), text) for name, text in sections.items()])


def _margin(depth: int) -> bytes:
    """What comes before a section's name."""
    return b"\n" + b" " * depth + b'"'


@cache
def _field_names(kind: type[BaseModel]) -> frozenset[str]:
    return frozenset(kind.model_fields)


@cache
def _written_names(kind: type[BaseModel]) -> tuple[str, ...]:
    return (*kind.model_fields, *kind.model_computed_fields)


@cache
def _adapter(kind: type[BaseModel], name: str) -> TypeAdapter[Any]:
    kind.model_rebuild()
    field = kind.model_fields.get(name)
    return TypeAdapter(field.rebuild_annotation() if field else kind.model_computed_fields[name].return_type)


# Every event of a run has the same policy, so it is read and written once.
_policy = lru_cache(1)(Policy.model_validate_json)
_last_written: list[tuple[Policy, bytes]] = []


def _policy_text(policy: Policy) -> bytes:
    if not _last_written or _last_written[0][0] is not policy:
        _last_written[:] = [(policy, policy.model_dump_json().encode())]
    return _last_written[0][1]
