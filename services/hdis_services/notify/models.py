"""Where people are told, what about, and how that is going."""

from datetime import datetime
from typing import Literal, NamedTuple, get_args

from pydantic import Field

from hdis_shared.base.frozen import Frozen

Topic = Literal["call", "alerts", "deadlines", "stale", "sources", "memo"]
TOPICS: tuple[Topic, ...] = get_args(Topic)
Sender = Literal["service", "page"]  # the notify service, or the web page standing in for it


class Channel(Frozen):
    """All that may be shown of a channel."""

    id: str
    kind: str  # such as Email or Telegram
    label: str = ""
    buyer: str | None  # None follows everyone
    topics: tuple[Topic, ...]
    added_at: datetime


class SecretChannel(Channel):
    url: str = Field(repr=False)
    public_only: bool = False  # an invited buyer chose the address


class Failure(Frozen):
    """Why a message did not go. It holds none of the channel's own words, which can quote its URL."""

    cause: Literal["refused", "unreachable", "slow", "unusable", "private"]
    status: int | None = None  # HTTP's, if it refused


class Health(Frozen):
    waiting: int = 0
    waiting_since: datetime | None = None
    next_try: datetime | None = None
    last_sent: datetime | None = None
    failures: int = 0  # in a row
    failing_since: datetime | None = None
    failure: Failure | None = None


class Attachment(NamedTuple):
    name: str
    content: bytes


class Message(NamedTuple):
    title: str
    body: str
    attachment: Attachment | None = None
