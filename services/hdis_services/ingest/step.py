"""Names everything, apart from the buyer, that could change a decision."""

import json
from collections.abc import Sequence
from datetime import date, timedelta

from hdis_services.ingest.coverage import library_coverage
from hdis_shared.base.dates import week_ending
from hdis_shared.base.text import digest
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.health import FeedHealth, Freshness, SnapshotRef
from hdis_shared.policy.freshness import track_freshness
from hdis_shared.policy.schema import Policy


def run_date(today: date, last_run: date | None) -> date:
    """A clock nudged back over midnight must not undo a run. A larger step back is a wrong clock being put right."""
    return last_run if last_run and last_run - today == timedelta(days=1) else today


def all_freshness(dataset: Dataset, day: date, policy: Policy) -> list[Freshness]:
    tracks = (dataset.track(*key) for key in dataset.keys())  # noqa: SIM118
    states = [state for track in tracks if track and (state := track_freshness(track, day, policy))]
    library = library_coverage(dataset, day, policy)
    return [*states, library.freshness] if library else states


def market_mark(dataset: Dataset, snapshot: SnapshotRef, day: date, policy: Policy, feeds: Sequence[FeedHealth]) -> str:
    """Equal on two days unless the visible data, a staleness band, a breaker, the policy or the week differs."""
    parts = {
        "stored": snapshot.sha256,
        "visible": sum(row.released <= day for row in dataset.observations),
        "bands": [(s.band, s.overdue_days > policy.guards.overdue_days) for s in all_freshness(dataset, day, policy)],
        "feeds_down": [feed.feed for feed in feeds if feed.breaker != "closed"],
        "policy": policy.hash,
        "week": week_ending(day).isoformat(),
    }
    return digest(json.dumps(parts, sort_keys=True).encode())
