"""Fetching, for a service or for a person. The HTTP client is slow to load, so it waits until it is needed."""

import threading
from collections.abc import Callable, Sequence
from datetime import datetime

from hdis_services.ingest.feeds.outcome import Fetched, Probe, Progress
from hdis_shared.base import clock
from hdis_shared.base.errors import Remedy, UserError
from hdis_shared.base.settings import Settings
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.feeds import PUBLISHERS
from hdis_shared.stores.observations import ObservationStore


def fetch_due(
    settings: Settings,
    store: ObservationStore,
    policy: Policy,
    *,
    now: Callable[[], datetime] = clock.now,
    older: bool = True,
    on_progress: Callable[[Progress], object] | None = None,
    stop: threading.Event | None = None,
) -> list[Fetched]:
    """For a service that calls every minute: only the feeds that had something to do are reported.

    Without `older`, Market Watch issues that a decision can do without are left for another time.
    """
    if settings.offline:
        return []
    from hdis_services.ingest.feeds.fetcher import Fetcher

    results = Fetcher(settings, store, policy, now, older=older, on_progress=on_progress).run(list(PUBLISHERS), stop)
    return [result for result in results if result.asked or result.error]


def fetch_attended(
    settings: Settings,
    store: ObservationStore,
    policy: Policy,
    feeds: Sequence[str],
    *,
    insist: bool,
    older: bool = True,
    on_progress: Callable[[Progress], object] | None = None,
    stop: threading.Event | None = None,
) -> list[Fetched]:
    """For a person: waits for another fetch to finish, and reports every feed, a paused one included."""
    if settings.offline:
        raise UserError("HDIS_OFFLINE is set, so nothing was fetched.", Remedy("Unset it, or use `hdis import`."))
    from hdis_services.ingest.feeds.fetcher import Fetcher

    fetcher = Fetcher(
        settings, store, policy, clock.now, older=older, attended=True, insist=insist, on_progress=on_progress
    )
    return fetcher.run(feeds, stop)


def try_feeds(feeds: Sequence[str]) -> list[Probe]:
    """Ask each for one file, and store nothing. The caller leaves out those that must not be asked."""
    from hdis_services.ingest.feeds.probe import probe

    return probe(feeds)
