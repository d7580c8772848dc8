"""What an assessment read, and how healthy it was."""

from datetime import date, datetime
from typing import Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.prose import Sentences
from hdis_shared.data.series import Area

Lateness = Literal["fresh", "late", "warning", "stale"]


class Freshness(Frozen):
    series: str
    needed: bool
    last: str  # the newest period out
    due: date  # when the next was, or is, due
    overdue_days: int
    band: Lateness
    factor: float


class FeedHealth(Frozen):
    feed: str
    breaker: Literal["closed", "open", "half_open"]
    failures: int = 0
    last_success: datetime | None = None
    retry_at: datetime | None = None
    error: str | None = None


class Source(Frozen):
    """The newest value of one series that a month's judgement read."""

    series: str
    period: str
    released: date
    vintage: str
    file: str


class Watch(Frozen):
    """A value released after the month was judged. It waits for the next month."""

    series: str
    period: str
    value: float
    value_read: float | None
    released: date


class Gap(Frozen):
    """A month that the call compares, and what is not stored for it."""

    month: str
    series: tuple[str, ...]


class Data(Frozen):
    sample: bool
    revised: bool  # the prices come from a vintage published after the as-of date
    overdue: tuple[str, ...]  # series a day or more overdue
    stale: tuple[str, ...]  # needed series so overdue that the action is at most WAIT
    left_out: tuple[str, ...]  # optional series so overdue that they score nothing
    reopened_on: date | None  # the last correction to a value this month had read
    freshness: tuple[Freshness, ...]
    sources: tuple[Source, ...]
    watch: tuple[Watch, ...]
    notes: Sentences  # gaps and substitutions, as sentences
    feeds: tuple[FeedHealth, ...]
    stand_in_area: Area | None = None  # whose sales and listings were read, when the area has too few of its own
    gaps: tuple[Gap, ...] = ()
    supply_known: bool = True

    @property
    def blocks_buy(self) -> bool:
        """Whether the call is to wait, whatever the market does."""
        return bool(self.stale) or not self.supply_known


class SnapshotRef(Frozen):
    """The first `rows` observations of a store, and the hash of their canonical bytes."""

    rows: int
    sha256: str
