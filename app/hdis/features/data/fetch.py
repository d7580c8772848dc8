"""Downloading what is new from the publishers."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext

from hdis.home import Home
from hdis_services.ingest import Fetched, Progress, batch, fetch_attended, writable_store
from hdis_shared.base.errors import UserError, nearest
from hdis_shared.stores.feeds import PUBLISHERS

__all__ = ["PUBLISHERS", "Fetched", "Progress", "fetch", "joined"]


def fetch(
    home: Home,
    feeds: Sequence[str] = (),
    insist: bool = False,
    older: bool = False,
    on_progress: Callable[[Progress], object] | None = None,
) -> list[Fetched]:
    """Blocks until done. Without `older` it gets only the issues that a decision needs, and counts those it left."""
    for feed in feeds:
        if feed not in PUBLISHERS:
            raise UserError(f"There is no feed '{feed}'. {nearest(feed, PUBLISHERS)}")
    store, wanted = writable_store(home.settings), list(dict.fromkeys(feeds or PUBLISHERS))
    with nullcontext() if older else batch(home.settings):
        return fetch_attended(
            home.settings, store, home.policy(), wanted, insist=insist, older=older, on_progress=on_progress
        )


def joined(first: Fetched, then: Fetched) -> Fetched:
    """Two visits to one feed, as one."""
    return then._replace(
        added=first.added + then.added,
        asked=first.asked + then.asked,
        error="\n".join(filter(None, (first.error, then.error))) or None,
        notes=tuple(dict.fromkeys((*first.notes, *then.notes))),
    )
