"""Local figures: from a file's readings to one row for each place, home type and month, and back out again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import cast

from hdis_services.ingest.readings import Reading, refusal
from hdis_services.ingest.sample_local import sample_local
from hdis_shared.base.dates import month_of
from hdis_shared.base.settings import Settings
from hdis_shared.data.place_months import LocalMonth, LocalSource
from hdis_shared.data.places import HomeType
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.observations import ObservationStore


def local_source(settings: Settings) -> LocalSource:
    """Where a home's local figures are read from. Reading creates no file."""
    return sample_local if settings.sample else ObservationStore(settings.observations_db, create=False).local


def local_months(readings: Iterable[Reading], got: date, policy: Policy) -> list[LocalMonth]:
    groups: dict[tuple[str, str, date], dict[str, Reading]] = defaultdict(dict)
    for reading in readings:
        first = groups[reading.area, reading.segment, reading.period].setdefault(reading.series, reading)
        if first.value != reading.value:
            problem = f"is {reading.value:.10g} here and {first.value:.10g} at {first.place}. Keep one of them"
            raise refusal(reading, problem)
    rows = []
    for (place, kind, period), group in groups.items():
        usual = min(default_release("sales", period, policy.release), got)
        row = LocalMonth(place, cast(HomeType, kind), month_of(period))
        released = max(reading.released or usual for reading in group.values())
        rows.append(row.updated({name: reading.value for name, reading in group.items()}, released))
    return rows


def changed(rows: Sequence[LocalMonth], store: ObservationStore) -> int:
    """How many of these rows say something that the store does not."""
    if not rows:
        return 0
    months = range(min(row.month for row in rows), max(row.month for row in rows) + 1)
    stored = store.local(list({row.place for row in rows}), list({row.home_type for row in rows}), months=months)
    held = {row[:3]: row.figures for row in stored}
    return sum(not row.figures.items() <= held.get(row[:3], {}).items() for row in rows)
