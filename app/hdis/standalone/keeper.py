"""Does the services' work when they are not running: records decisions, files memos and fetches new figures."""

import logging
import threading
import time
from collections.abc import Collection
from contextlib import suppress

from filelock import FileLock

from hdis.home import FAULTS, Home
from hdis.standalone.fetching import Fetcher
from hdis.standalone.file_memos import file_memos
from hdis.standalone.upkeep import unrecorded
from hdis.web.cache import Cache
from hdis.web.results import Results

LOOK_SECONDS = 3.0
FETCH_SECONDS = 3600.0  # a fetch asks a publisher only for what is due
SERVICES_SECONDS = 180.0  # the services look every minute

log = logging.getLogger(__name__)


class Keeper:
    """With `services`, it steps in only when they have left something undone for a few minutes."""

    def __init__(self, home: Home, cache: Cache, *, services: bool) -> None:
        self.home, self.services = home, services
        self.fetcher = Fetcher(home)
        self.recording = threading.Lock()
        self.trouble: str | None = None
        self._cache = cache
        self._overtaken = False
        self._seen = self._done = ""
        self._seen_at = self._fetch_at = 0.0

    def record_now(self, home: Home, buyers: Collection[str]) -> str:
        """After a write. It gives a sentence only if it failed, since the write itself has succeeded."""
        try:
            with self.recording:
                self._overtaken = True
                results = Results(home, self._cache)
                for case in unrecorded(home, results.basis, results.pipeline, buyers):
                    case.record(results.today(case.buyer))
        except FAULTS as error:
            return f"The call could not be recorded. {error}"
        return ""

    def run(self) -> None:
        """Of several pages on one home, the one with the lock does the work. The lock also shows a home in use."""
        lock = FileLock(self.home.settings.home / "web.lock")
        while not self.fetcher.stop.is_set():
            try:
                with suppress(TimeoutError):
                    if lock.is_locked or lock.acquire(blocking=False):
                        self.tend()
                self.trouble = None
            except FAULTS as error:
                self.trouble = str(error)
            except Exception:
                log.exception("The page could not bring the record up to date. It will try again.")
                self.fetcher.stop.wait(SERVICES_SECONDS)
            self.fetcher.stop.wait(LOOK_SECONDS)

    def tend(self) -> None:
        self._fetch_if_due()
        version, fetching = self.home.version(), self.fetcher.state
        if version != self._seen:
            self._seen, self._seen_at = version, time.monotonic()
        waiting = self.services and time.monotonic() - self._seen_at < SERVICES_SECONDS
        # Half of a download would be decided on as if it were all the data.
        if version == self._done or waiting or (fetching.running and not fetching.older):
            return
        if self._record_all():
            if self.home.ledger().size():
                file_memos(self.home)
            self._done = version

    def _record_all(self) -> bool:
        """False if a form was saved meanwhile: what was read before it must not be recorded after it."""
        self._overtaken = False
        self.home.enrol()
        results = Results(self.home, self._cache)
        for case in unrecorded(self.home, results.basis, results.pipeline):
            assessment = results.today(case.buyer)
            with self.recording:
                if self._overtaken:
                    return False
                case.record(assessment)
        return True

    def _fetch_if_due(self) -> None:
        """Only in a home that has fetched before. Nothing is downloaded until someone asks."""
        if not (self.services or self.home.settings.offline) and time.monotonic() >= self._fetch_at:
            self._fetch_at = time.monotonic() + FETCH_SECONDS
            if self.home.feeds():
                self.fetcher.start()
