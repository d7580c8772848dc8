"""A fetch as the terminal shows it: a bar for each long download, then a line for each publisher."""

import sys
from typing import Never

from tqdm import tqdm

from hdis.features.data.fetch import PUBLISHERS, Fetched, Progress
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.text import printable

_BAR_FROM = 4  # files; fewer are no backfill


class Bars:
    def __init__(self) -> None:
        self._bars: dict[str, tqdm[Never]] = {}

    def show(self, progress: Progress) -> None:
        publisher = PUBLISHERS[progress.feed]
        if progress.waiting:
            tqdm.write(f"{publisher}: waiting for another fetch to finish", file=sys.stderr)
        elif progress.total > _BAR_FROM:
            if progress.feed not in self._bars:
                self._bars[progress.feed] = tqdm(total=progress.total, desc=publisher, unit="file")
            self._bars[progress.feed].update(progress.done - self._bars[progress.feed].n)

    def close(self) -> None:
        for bar in self._bars.values():
            bar.close()


def report(result: Fetched, *, quiet: bool) -> None:
    publisher = PUBLISHERS[result.feed]
    pause = f"Paused until {result.retry_at.astimezone(TORONTO):%Y-%m-%d %H:%M %Z}." if result.retry_at else None
    if not quiet and (result.added or not result.error):
        idle = "not fetched" if pause else "nothing new" if result.asked else "nothing due"
        print(f"{publisher}: {f'{result.added:,} new values' if result.added else idle}", flush=True)
        for note in filter(None, (*result.notes, None if result.error else pause)):
            print(f"  {printable(note)}", flush=True)
    if result.error:
        for line in " ".join(filter(None, (result.error, pause))).splitlines():
            complain(f"{publisher}: {line}")


def complain(message: str) -> None:
    sys.stdout.flush()
    print("hdis:", printable(message), file=sys.stderr)
