"""Downloading in the background, and how far it has got."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from hdis_services.ingest.batches import batch
from hdis_services.ingest.feeds.fetch import fetch_attended, fetch_due
from hdis_services.ingest.feeds.outcome import Fetched, Progress
from hdis_services.ingest.importer import writable_store
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.policy.loading import load_policy
from hdis_shared.stores.feeds import PUBLISHERS


@dataclass(frozen=True)
class DownloadState:
    running: bool = False
    older: bool = False  # there is enough for a call, and earlier years are being added
    progress: dict[str, Progress] = field(default_factory=dict)
    results: tuple[Fetched, ...] = ()
    error: str | None = None


class Downloads:
    """What a decision needs comes first, so that the first call need not wait for years of old issues."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.state = settings, DownloadState()
        self._turn = threading.Lock()

    def due(self, stop: threading.Event, *, older: bool) -> list[Fetched]:
        """It shows as running only once there is something to ask for."""
        with self._turn:
            try:
                return self._fetch(older=older, stop=stop)
            finally:
                self.state = replace(self.state, running=False, progress={})

    def start(self) -> None:
        """For a person: even a publisher that has lately failed is asked. Nothing happens if one is under way."""
        if not self.state.running:
            self.state = DownloadState(running=True)
            threading.Thread(target=self._asked, daemon=True).start()

    def _asked(self) -> None:
        error: str | None = "The download stopped before it had finished. Try again."
        with self._turn:
            try:
                self.state = DownloadState(running=True)
                results = self._fetch(older=False, feeds=list(PUBLISHERS))
                self.state = DownloadState(running=True, older=True, results=tuple(results))
                if working := [result.feed for result in results if result.older and not result.error]:
                    self._fetch(older=True, feeds=working)
                error = None
            except (UserError, OSError) as fault:
                error = str(fault)
            finally:
                self.state = DownloadState(results=self.state.results, error=error)

    def _fetch(
        self, *, older: bool, feeds: list[str] | None = None, stop: threading.Event | None = None
    ) -> list[Fetched]:
        """With no `feeds`, whatever is due."""
        home = self.settings, writable_store(self.settings), load_policy(self.settings.policy_file)
        with ExitStack() as held:

            def note(step: Progress) -> None:
                if not (older or self.state.progress):
                    held.enter_context(batch(self.settings))
                self.state = replace(
                    self.state, running=True, older=older, progress={**self.state.progress, step.feed: step}
                )

            if feeds:
                return fetch_attended(*home, feeds, insist=not older, older=older, on_progress=note)
            return fetch_due(*home, now=clock.now, older=older, on_progress=note, stop=stop)
