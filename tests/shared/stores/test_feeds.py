from datetime import datetime, timedelta
from pathlib import Path
from tempfile import mkdtemp

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.ingest.feeds.http import retry_time
from hdis_shared.base.clock import TORONTO
from hdis_shared.base.settings import Settings
from hdis_shared.stores.feeds import FeedBook

NOON = datetime(2026, 6, 10, 12, tzinfo=TORONTO)


def test_reading_creates_nothing(home):
    book = FeedBook(Settings.from_env())
    assert book.health() == book.unsent() == []
    assert not home.exists()


@hypothesis.settings(max_examples=25)
@given(st.lists(st.booleans(), max_size=12))
def test_events_alternate_and_follow_three_failures_in_a_row(tmp_path, outcomes):
    settings, expected, streak = Settings(Path(mkdtemp(dir=tmp_path))), [], 0
    for good in outcomes:
        book = FeedBook(settings)  # as after a restart
        if good:
            book.succeeded("crea", NOON)
            expected += ["feed.recovered"] * (streak >= 3)
            streak = 0
        else:
            book.failed("crea", NOON, "down")
            streak += 1
            expected += ["feed.degraded"] * (streak == 3)
    assert [event.subject for event in FeedBook(settings).unsent()] == expected
    assert bool(FeedBook(settings).paused("crea", NOON)) == (streak >= 3)


def test_an_open_breaker_half_opens_after_fifteen_minutes():
    book = FeedBook(Settings.from_env())
    for _ in range(3):
        book.failed("crea", NOON, "down")
    states = [book.health(NOON + timedelta(seconds=s))[0].breaker for s in (899, 900)]
    assert states == ["open", "half_open"]
    book.mark_sent(book.unsent()[0].id)
    assert book.unsent() == []


def test_insisting_overrides_the_breaker_but_not_retry_after():
    book = FeedBook(Settings.from_env())
    for _ in range(3):
        book.failed("crea", NOON, "down")
    assert book.paused("crea", NOON, insist=True) is None
    book.failed("crea", NOON, "slow down", NOON + timedelta(hours=1))
    assert book.paused("crea", NOON + timedelta(minutes=59), insist=True)


@pytest.mark.parametrize(
    ("header", "wait"),
    [
        ("120", timedelta(minutes=2)),
        ("Wed, 10 Jun 2026 17:00:00 GMT", timedelta(hours=1)),
        ("9" * 30, timedelta(days=7)),
        ("", None),
        ("-5", None),
        ("later", None),
    ],
)
def test_retry_after(header, wait):
    assert retry_time(header, NOON) == (wait and NOON + wait)
