"""When the page does the services' work, and what has gone wrong with it."""

import asyncio
import threading
import time
from contextlib import suppress

from filelock import FileLock, Timeout

from hdis.home import FAULTS, Home
from hdis_services.ingest import Downloads
from hdis_shared.base.errors import cause_of
from hdis_shared.base.locks import is_held
from hdis_shared.bus.logs import blame, log
from hdis_shared.bus.topology import SOLE, STANDALONE_LOCK

LOOK_SECONDS = 0.5
RETRY_SECONDS = 5
SERVICES_SECONDS = 180  # for them to start, or to send what is waiting
STUCK = "The services have stopped sending. Whoever runs them should check that all are up, and NATS too."


class Background:
    """It gives way to the services whenever they run on this home. `expects_services` gives them time to start."""

    def __init__(self, home: Home, *, expects_services: bool = False) -> None:
        self.home, self.expects_services = home, expects_services
        self.downloads = Downloads(home.settings)
        self.trouble: str | None = None
        self.working = False  # it runs, and no service does
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._services_seen = self._sent_at = time.monotonic()
        self._waiting: int | None = None

    def start(self) -> None:
        self.working = not self.expects_services
        self._thread.start()

    def stop(self, seconds: float | None = None) -> None:
        self._stop.set()
        self._thread.join(seconds)

    def _run(self) -> None:
        """Of several pages on one home, the one with the lock does the work. The lock also shows a home in use."""
        lock = FileLock(self.home.settings.home / "web.lock")
        while not self._stop.is_set():
            try:
                with suppress(Timeout):
                    if lock.is_locked or lock.acquire(blocking=False):
                        self._take_turn()
            except Exception as error:
                if self.trouble != (trouble := _explained(error)):
                    log.error("background work failed", **blame(error))
                self.trouble = trouble
                self._stop.wait(RETRY_SECONDS)
            self._stop.wait(LOOK_SECONDS)
        lock.release()

    def _take_turn(self) -> None:
        if any(running := self._services_running()):
            self.working, self._services_seen = False, time.monotonic()
            self._watch(all_up=all(running))
        elif not self.expects_services or time.monotonic() - self._services_seen > SERVICES_SECONDS:
            self.working = True
            if self._holds_anything():
                self._work()
            self.trouble, self._sent_at = None, time.monotonic()

    def _work(self) -> None:
        from hdis.standalone.services import Services  # slow to load, and never needed beside the real ones

        def goes_on() -> bool:
            self.trouble = next(map(_explained, services.faults.values()), None)
            return not (self._stop.is_set() or any(self._services_running()))

        with FileLock(self.home.settings.home / STANDALONE_LOCK):
            if not any(self._services_running()):
                services = Services(self.home, self.downloads)
                asyncio.run(services.run(goes_on))

    def _watch(self, *, all_up: bool) -> None:
        first = next((number for number, _ in self.home.ledger().unsent(1)), None)
        if all_up and (first is None or first != self._waiting):
            self._sent_at = time.monotonic()
        self._waiting = first
        self.trouble = STUCK if time.monotonic() - self._sent_at > SERVICES_SECONDS else None

    def _services_running(self) -> list[bool]:
        return [is_held(self.home.settings.home / f"{name}.lock") for name in SOLE]

    def _holds_anything(self) -> bool:
        """The services make their stores, and a home that was only looked at stays empty."""
        settings = self.home.settings
        return settings.sample or any(settings.home.glob("*.sqlite")) or any(settings.inbox.glob("*"))


def _explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} cannot be used: {error.strerror}."
    return (
        cause_of(error)
        if isinstance(error, FAULTS)
        else f"The program met a fault of its own ({type(error).__name__})."
    )
