"""Whether each publisher answers with a file that can be read, and whether our clock agrees with theirs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta

from hdis.features.doctor.report import Check, Layout, anywhere
from hdis.home import FAULTS, Home
from hdis_services.ingest import TERMS, Probe, awaiting_terms, try_feeds
from hdis_shared.base import clock
from hdis_shared.base.errors import Remedy
from hdis_shared.stores.feeds import PUBLISHERS, FeedBook

_SLIGHTLY_OFF, _FAR_OFF = timedelta(minutes=10), timedelta(days=1)
_SET_CLOCK = anywhere("Have this computer set its date, time and time zone by itself.")
_TERMS = Remedy("Run `hdis fetch`, which shows them.", "Read and accept them.", "/data")
_MEND = anywhere(
    "Send the report to GTA-HDIS's maintainers. Meanwhile, the figures that a call needs can be typed on the Data page."
)
_RETRY = anywhere("Check your connection, and try later. If it lasts, download the file and add it on the Data page.")


def examine(home: Home) -> tuple[list[Check], list[Layout]]:
    unasked = dict(_not_to_ask(home))
    wanted = [feed for feed in PUBLISHERS if feed not in unasked]
    probes = try_feeds(wanted) if wanted else []
    checks = unasked | {probe.feed: _of_probe(probe) for probe in probes}
    layouts = {}
    with suppress(*FAULTS):
        layouts = {file.source: Layout(*file) for file in FeedBook(home.settings).unreadable_files()}
    layouts |= {each.feed: Layout(each.feed, each.item, clock.now(), each.shape) for each in probes if each.shape}
    return [_clock(home, probes), *(checks[feed] for feed in PUBLISHERS)], list(layouts.values())


def _not_to_ask(home: Home) -> Iterator[tuple[str, Check]]:
    settings, book = home.settings, FeedBook(home.settings)
    try:
        awaiting, failing = awaiting_terms(settings), {each.feed: each.error for each in book.health() if each.failures}
        paused = [feed for feed in PUBLISHERS if book.paused(feed, clock.now(), insist=True)]
    except FAULTS:  # with no word of what was accepted, nothing was
        awaiting, failing, paused = [feed for feed, terms in TERMS.items() if terms.must_accept], {}, []
    for feed, name in PUBLISHERS.items():
        if settings.offline:
            said = "Not asked, since this copy is set to stay offline."
            last = f" Its last fetch failed: {failing[feed]}." if feed in failing else ""
            cure = None if settings.sample else anywhere("To check it, unset HDIS_OFFLINE.")
            yield feed, Check("feeds", name, "warning" if last else "skipped", said + last, cure)
        elif feed in awaiting:
            yield feed, Check("feeds", name, "warning", "Not asked, since its terms have not been accepted.", _TERMS)
        elif feed in paused:
            yield feed, Check("feeds", name, "skipped", "It asked for a pause.", anywhere("Check again later."))


def _of_probe(probe: Probe) -> Check:
    name = PUBLISHERS[probe.feed]
    if probe.misconfigured:
        cure = anywhere(f"Check HDIS_{probe.feed.upper()}_URL, HTTPS_PROXY, SSL_CERT_FILE and this computer's date.")
        return Check("feeds", name, "problem", "A request could not be set up.", cure)
    if probe.closed:
        return Check("feeds", name, "skipped", "It is closed every night until 08:30 Eastern.")
    if probe.shape:
        return Check("feeds", name, "problem", f"It sent {probe.item}, which cannot be read: {probe.problem}.", _MEND)
    if probe.problem:
        return Check("feeds", name, "problem", f"Asking for {probe.item} failed: {probe.problem}.", _RETRY)
    return Check("feeds", name, "ok", f"It sent {probe.item}, which can be read.")


def _clock(home: Home, probes: Sequence[Probe]) -> Check:
    """The publisher that is nearest counts, since a reply from a cache bears an old date."""
    if gaps := [probe.clock_ahead for probe in probes if probe.clock_ahead is not None]:
        gap = min(gaps, key=abs)
        if abs(gap) < _SLIGHTLY_OFF:
            return Check("clock", "Date and time", "ok", "They agree with the publishers' clocks.")
        far = abs(gap) >= 2 * _FAR_OFF
        amount = f"{abs(gap).days:,} days" if far else f"{abs(gap) // timedelta(minutes=1):,} minutes"
        said = f"This computer is {amount} {'ahead of' if gap > timedelta() else 'behind'} the publishers."
        return Check("clock", "Date and time", "problem" if abs(gap) >= _FAR_OFF else "warning", said, _SET_CLOCK)
    with suppress(*FAULTS):
        if not home.settings.sample and any(entry.call.as_of > clock.today() for entry in home.ledger().latest()):
            said = "A call was recorded on a later day than today, so the clock is wrong, or was."
            return Check("clock", "Date and time", "warning", said, _SET_CLOCK)
    said = f"No publisher told the time. In Toronto it should now be {clock.now():%H:%M on %Y-%m-%d}."
    return Check("clock", "Date and time", "skipped", said)
