"""How a fetch is going, and how it went."""

from datetime import datetime, timedelta
from typing import NamedTuple

from hdis_shared.data.imports import Shape

OF_NO_USE = "the reply was of no use"  # in the error of a publisher that answered


class Progress(NamedTuple):
    feed: str
    done: int
    total: int  # files to ask for
    waiting: bool = False  # for another fetch of this feed to finish


class Fetched(NamedTuple):
    feed: str
    added: int = 0
    error: str | None = None
    asked: int = 0  # requests made
    notes: tuple[str, ...] = ()
    retry_at: datetime | None = None  # the feed is left alone until then
    older: int = 0  # old issues that are due, and were left for another time
    awaits_terms: bool = False  # so nothing was asked for


class Probe(NamedTuple):
    """What one trial request found. None of this names an address or a person."""

    feed: str
    item: str = ""
    problem: str | None = None
    shape: Shape | None = None  # of a reply that could not be read
    closed: bool = False  # as Statistics Canada is every night
    misconfigured: bool = False
    clock_ahead: timedelta | None = None  # ours, of the publisher's
