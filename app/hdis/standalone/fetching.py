"""Downloading the market's figures while the page goes on answering."""

import threading
from dataclasses import dataclass, field, replace

from hdis.features.data.fetch import Fetched, Progress, fetch
from hdis.home import FAULTS, Home


@dataclass(frozen=True)
class FetchState:
    running: bool = False
    older: bool = False  # there is enough for a call, and earlier years are being added
    progress: dict[str, Progress] = field(default_factory=dict)
    results: tuple[Fetched, ...] = ()
    error: str | None = None


class Fetcher:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.state = FetchState()
        self.stop = threading.Event()
        self._starting = threading.Lock()

    def start(self, *, insist: bool = False) -> None:
        """Nothing happens if one is under way. `insist` asks even a publisher that has lately failed."""
        with self._starting:
            if not self.state.running:
                self.state = FetchState(running=True)
                threading.Thread(target=self._run, args=(insist,), daemon=True).start()

    def _run(self, insist: bool) -> None:
        error: str | None = "The download stopped before it had finished. Try again."
        try:
            results = fetch(self.home, insist=insist, on_progress=self._note, stop=self.stop)
            self.state = replace(self.state, older=True, progress={}, results=tuple(results))
            if working := [result.feed for result in results if result.older and not result.error]:
                fetch(self.home, working, older=True, on_progress=self._note, stop=self.stop)
            error = None
        except FAULTS as fault:
            error = str(fault)
        finally:
            self.state = FetchState(results=self.state.results, error=error)

    def _note(self, progress: Progress) -> None:
        self.state = replace(self.state, progress={**self.state.progress, progress.feed: progress})
