"""Who is told of what, and what becomes of a message when a channel is down."""

import base64
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis.features.notify import action as notify
from hdis.home import Home
from hdis_services.notify import Courier
from hdis_services.notify.courier import MOST_SINGLY
from hdis_services.notify.gauges import NotifyGauges
from hdis_services.notify.store import LONGEST_WAIT
from hdis_shared import events
from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from hdis_shared.data.health import FeedHealth
from hdis_shared.property.state import Details, Property
from hdis_shared.property.store import Dossier, PropertyStore
from hdis_shared.wording.labels import ACTION_WORDS
from tests.support.nats_server import until
from tests.support.news import FRIDAY, Clock, alert, change
from tests.support.receivers import SECRET, Webhook
from tests.support.stack import write_profile
from tests.support.web_home import DAYS, WebHome


@pytest.fixture
def time(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def hook():
    with Webhook() as server:
        yield server


@pytest.fixture
def other():
    with Webhook() as server:
        yield server


def add(hook, **choices):
    return notify.add(Home.from_env(), notify.ChannelRequest(hook.url, **choices))


def run(*news, at=None):
    """A new courier each time, as after a restart."""
    courier = Courier(Settings.from_env())
    for event in news:
        courier.accept(event, at or clock.now())
    courier.dispatch()
    courier.join()
    return courier


def health():
    return notify.listing(Home.from_env())[0].health


def test_a_change_is_told_once_with_both_calls_however_often_it_comes(time, hook):
    add(hook)
    run(change(), change())
    run(change())
    [message] = hook.received
    assert "Prepare" in message["title"] and "Wait" in message["message"] and "6 March 2026" in message["message"]


def test_each_buyer_hears_of_their_own_and_an_adviser_of_everyone_by_name(time, hook, other):
    for buyer, name in (("ana", "Ana\nBcc: x"), ("raj", "Raj")):
        write_profile(Settings.from_env(), buyer, name=name)
    add(hook, buyer="ana", topics=["call"])
    add(other)
    run(change(buyer="ana"), alert(buyer="ana"), change(buyer="raj"))
    assert len(hook.received) == 1 and "Ana" not in hook.titles[0]
    assert [title.rpartition(": ")[0] for title in other.titles] == ["Ana Bcc: x", "Ana Bcc: x", "Raj"]


def test_a_channel_added_while_the_clock_was_ahead_is_told_once_the_clock_is_right(time, hook):
    time.now += timedelta(days=200)
    add(hook)
    time.now -= timedelta(days=200)
    run(change())
    assert len(hook.received) == 1


def test_a_new_channel_gets_no_backlog_even_of_news_that_is_published_late(time, hook):
    long_ago = time.now - timedelta(days=30)
    add(hook, memo=True)
    feed = {"store": "s", "run": 1, "sample": False}
    run(change(1), at=long_ago)
    run(
        change(2, recorded_at=long_ago),
        events.FeedDegraded(**feed, health=FeedHealth(feed="crea", breaker="open", retry_at=long_ago)),
        events.FeedRecovered(**feed, health=FeedHealth(feed="crea", breaker="closed", last_success=long_ago)),
        events.follow(change(3), events.MemoPublished, week_ending=FRIDAY - timedelta(weeks=1), files=()),
    )
    assert hook.tries == 0 and not Courier(Settings.from_env()).store.path.exists()
    run(change(4, recorded_at=time.now))
    assert len(hook.received) == 1


def test_messages_outlast_an_outage_and_restarts_and_arrive_in_order(time, hook):
    add(hook)
    hook.status = 503
    courier = run(change(1, action="PREPARE"), change(2, action="BUY_SELECTIVE"))
    shown = {s.name + "".join(s.labels.values()): s.value for f in NotifyGauges(courier).collect() for s in f.samples}
    assert shown["hdis_notifications_totalfailed"] == shown["hdis_notify_channelsfailing"] == 1
    assert shown["hdis_notifications_waiting"] == health().waiting == 2 and health().failure.status == 503
    waits = []
    for _ in range(12):
        tries = hook.tries
        waits.append(health().next_try - time.now)
        run()
        assert hook.tries == tries
        time.now = health().next_try
        run()
        assert hook.tries == tries + 1
    assert waits == sorted(waits) and waits[0] < timedelta(minutes=1) and waits[-1] == LONGEST_WAIT
    hook.status = 200
    time.advance(days=200)
    run()
    assert [title.endswith(ACTION_WORDS["PREPARE"]) for title in hook.titles] == [True, False]
    assert (health().waiting, health().failure, health().last_sent) == (0, None, time.now)


def test_a_clock_put_back_does_not_strand_a_message(time, hook):
    add(hook)
    hook.status = 500
    run(change())
    hook.status = 200
    time.advance(days=-365)
    run()
    assert len(hook.received) == 1


def test_a_test_that_goes_through_releases_what_was_waiting(time, hook):
    add(hook)
    hook.status = 500
    run(change())
    hook.status = 200
    assert [each.sent for each in notify.send_test(Home.from_env())] == [True]
    run()
    assert len(hook.received) == 2


def test_channels_that_hang_hold_up_no_other_and_two_couriers_send_nothing_twice(time, hook, other):
    for n in range(12):
        notify.add(Home.from_env(), notify.ChannelRequest(f"{hook.url}{n}?rto=50"))
    add(other)
    hook.answering.clear()
    couriers = [Courier(Settings.from_env()) for _ in range(2)]
    for number in (1, 2):
        couriers[0].accept(change(number), time.now)
        until(lambda n=number: [c.dispatch() for c in couriers] and len(other.received) == n, "the live channel")
    assert hook.received == []
    hook.answering.set()
    for courier in couriers:
        courier.join()
    run()
    assert (len(hook.received), len(other.received)) == (24, 2)


def test_many_at_once_go_as_one_summary_and_the_next_gathers_for_a_minute(time, hook):
    add(hook)
    courier = run(*(change(buyer=f"b{n}") for n in range(MOST_SINGLY + 40)))
    courier.accept(change(2), time.now)
    for seconds, told in ((30, 1), (31, 2)):
        time.advance(seconds=seconds)
        courier.dispatch()
        courier.join()
        assert len(hook.received) == told
    assert str(MOST_SINGLY + 40) in hook.titles[0] and len(hook.received[0]["message"]) < 4000


def test_a_removed_channel_is_sent_nothing_more_and_leaves_no_trace(time, hook, home):
    channel = add(hook)
    hook.status = 500
    run(change())
    notify.remove(Home.from_env(), channel.id)
    time.advance(hours=1)
    assert run().store.health() == {} and hook.tries == 1
    assert not [path for path in home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("meanwhile", "told"), [("a day", "tomorrow"), ("a week", None), ("moved", None), ("gone", None)]
)
def test_a_reminder_is_true_when_it_arrives_or_is_not_sent(time, hook, meanwhile, told):
    closing, store = FRIDAY + timedelta(days=3), PropertyStore(Settings.from_env())

    def home(day):
        return Dossier(Property(id="12 Elm", buyer="default", token="ab", details=Details(price=5e5, closing=day)))

    store.add(home(closing))
    add(hook)
    hook.status = 500
    due = {"deadline": "closing", "due": closing, "days_ahead": 3, "days_left": 3}
    run(events.DeadlineApproaching(sample=False, buyer="default", property="ab", **due))
    hook.status = 200
    time.advance(days=7 if meanwhile == "a week" else 2)
    if meanwhile == "moved":
        store.update("ab", lambda _: home(closing + timedelta(days=14)))
    if meanwhile == "gone":
        store.remove("ab")
    run()
    assert [told in title for title in hook.titles] == [True] * bool(told) and health().waiting == 0
    assert "Elm" not in str(hook.received)


def test_the_memo_goes_as_its_pdf_only_to_those_who_want_it(monkeypatch, hook, other):
    home = WebHome(monkeypatch)
    home.store()
    add(hook, topics=["memo"])
    add(other)
    home.decide(DAYS["WAIT"])
    published = home.file_memo()
    run(published)
    [[file]] = [message["attachments"] for message in hook.received]
    [pdf] = [name for name in published.files if name.endswith(".pdf")]
    assert base64.b64decode(file["base64"]) == (home.settings.memos / pdf).read_bytes() and other.tries == 0


def test_the_sample_is_labelled_synthetic(time, hook, monkeypatch):
    monkeypatch.setenv("HDIS_SAMPLE", "1")
    add(hook)
    run(change(sample=True))
    notify.send_test(Home.from_env())
    assert ["synthetic" in title for title in hook.titles] == [True, True]


@settings(max_examples=8)
@given(steps=st.lists(st.one_of(st.integers(1, 5), st.sampled_from(["down", "up"])), max_size=10))
def test_whatever_the_repeats_and_outages_each_event_is_told_once_in_order(tmp_path_factory, steps):
    with pytest.MonkeyPatch.context() as patch, Webhook() as hook:
        patch.setenv("HDIS_HOME", str(tmp_path_factory.mktemp("home")))
        time = Clock(patch)
        add(hook)
        for step in (*steps, "up"):
            hook.status = {"down": 500, "up": 200}.get(step, hook.status)
            time.advance(hours=1)
            run(*[change(step, as_of=FRIDAY.replace(day=step))] if isinstance(step, int) else [])
        days = [int(message["message"].split()[1]) for message in hook.received]
        assert days == list(dict.fromkeys(step for step in steps if isinstance(step, int)))
