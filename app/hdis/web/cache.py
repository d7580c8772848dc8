"""Results kept between requests."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """Each result is worked out once. Only those who want the same result wait for it, and a failure is not kept."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._lock = threading.Lock()
        self._results: OrderedDict[Hashable, Future[Any]] = OrderedDict()

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        mine: Future[T] = Future()
        with self._lock:
            result: Future[T] = self._results.setdefault(key, mine)
            self._results.move_to_end(key)
            if len(self._results) > self._most:
                self._results.popitem(last=False)
        if result is mine:
            try:
                mine.set_result(work())
            except BaseException as error:
                with self._lock:
                    self._results.pop(key, None)
                mine.set_exception(error)
        return result.result()
