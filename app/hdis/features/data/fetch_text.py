"""A fetch as the terminal shows it: a bar for each long download, then a line for each publisher."""

import sys
from collections.abc import Sequence
from typing import Never

from tqdm import tqdm

from hdis.features.data.fetch import PUBLISHERS, Fetched, Progress
from hdis.terminal.layout import paragraph
from hdis_services.ingest import accept_terms, awaiting_terms, terms_lines
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import printable
from hdis_shared.stores.feeds import FeedBook

_BAR_FROM = 4  # files; fewer are no backfill


def ask_about_terms(settings: Settings, feeds: Sequence[str], *, accepted: bool) -> None:
    """Shown before the first fetch, and whenever a feed waits for them. Only a person at a terminal is asked."""
    waiting = [feed for feed in awaiting_terms(settings) if feed in (feeds or PUBLISHERS)]
    if settings.offline or not (waiting or accepted or not FeedBook(settings).health()):
        return
    lines = (paragraph(line, "  - ") for line in terms_lines())
    print("The publishers' terms, in short. Their own words are at each address.", *lines, sep="\n", file=sys.stderr)
    if waiting and not accepted and sys.stdin.isatty():
        print("Do you accept TRREB's and CREA's terms? [y/N] ", end="", file=sys.stderr, flush=True)
        accepted = sys.stdin.readline().strip().lower() in {"y", "yes"}
    if accepted:
        accept_terms(settings)


class ProgressBars:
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
    if result.awaits_terms:  # said once, at the end
        return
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
