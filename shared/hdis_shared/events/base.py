"""What every event has, and what an event of a numbered run adds."""

from typing import ClassVar, TypeVar
from urllib.parse import quote

from pydantic import Field, computed_field

from hdis_shared.base.frozen import Frozen


class Event(Frozen):
    subject: ClassVar[str]

    sample: bool = Field(description="True when the data is synthetic.")

    @property
    def scope(self) -> str:
        """What tells apart the events of one subject and origin."""
        return ""

    @property
    def correlation_id(self) -> str:
        """What the event came of. Logs carry it."""
        raise NotImplementedError

    @computed_field(description="The same on every delivery of this event. Use it to drop repeats.")  # type: ignore[prop-decorator]
    @property
    def id(self) -> str:
        # Never from content: WAIT, PREPARE, WAIT are three events.
        return f"{self.correlation_id}:{self.subject}:{quote(self.scope)}"


class Numbered(Event):
    """An event of a run, which an observation store numbered."""

    store: str = Field(description="The observation store that numbered the run.")
    run: int

    @property
    def correlation_id(self) -> str:
        return f"{self.store}:{self.run}"


E = TypeVar("E", bound=Event)


def follow(cause: Event, kind: type[E], **fields: object) -> E:
    """The next event of a run: it keeps those fields of its cause that it shares and does not replace."""
    kept = {name: value for name, value in cause if name in kind.model_fields}
    return kind.model_validate(kept | fields)
