"""The state of the data as the terminal shows it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from hdis.features.data.status import Status
from hdis_shared.base import clock
from hdis_shared.base.dates import month_of, parse_month
from hdis_shared.base.formats import counted, month_name, month_ranges
from hdis_shared.base.text import printable
from hdis_shared.data.health import FeedHealth, Freshness
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.stores.feeds import PUBLISHERS


def as_text(status: Status) -> str:
    sections = {
        f"Data for {SEGMENT_LABELS[status.segment]} in {AREA_LABELS[status.figures_area]} (* needed)": _series(status),
        "Precedents, from which the risk figures come": _library(status),
        "Gaps, never filled in": _gaps(status),
        "To fetch, import, or type in on the Data page": _wanted(status) if status.observations else (),
        "Missing, and needed": _missing(status, needed=True),
        "Missing, but optional": _missing(status, needed=False) if not status.sample else (),
        "Feeds (HDIS_OFFLINE is set)" if status.offline else "Feeds": () if status.sample else _feeds(status),
        "Refused in the inbox": (refusal.error for refusal in status.refused_inbox),
        "Refused downloads": (refusal.error for refusal in status.refused_downloads),
    }
    lines = [_verdict(status), *_remarks(status), f"Home: {status.home}"]
    for heading, section in sections.items():
        if body := [f"  {line}" for line in section]:
            lines += ["", heading, *body]
    return "\n".join(map(printable, lines))


def _verdict(status: Status) -> str:
    if status.sample:
        return f"SAMPLE: a synthetic market, pinned to {status.as_of}."
    if not status.ready:
        return f"{'Not enough is' if status.observations else 'Nothing is'} stored for a decision. Run `hdis fetch`."
    if not status.supply_known:
        return "Supply is not known, so the call is to wait. Run `hdis fetch`, or add the figures below."
    stale = [item.series for item in status.series if item.freshness.needed and item.freshness.band == "stale"]
    if stale:
        return f"Too overdue for any call but WAIT: {', '.join(stale)}. Run `hdis fetch`."
    return f"Ready for a decision on {status.as_of}."


def _remarks(status: Status) -> Iterator[str]:
    if status.problem:
        yield status.problem
    if status.stand_in:
        yield f"Too few figures are stored for {AREA_LABELS[status.area]}, so the GTA's stand in."
    if status.month:
        yield f"The call judges {month_name(status.month)}, the newest month whose figures are out."
    if status.local_through:
        yield f"Figures by place run to {month_name(status.local_through)}: see `hdis local`."


def _series(status: Status) -> Iterator[str]:
    for item in status.series:
        name = item.series + ("*" if item.freshness.needed else "")
        editions = f"; {item.vintages} vintages" if item.vintages > 1 else ""
        yield f"{name:20} {item.first:10} to {item.last:10} {item.values:6,}  {_fresh(item.freshness)}{editions}"


def _library(status: Status) -> Iterator[str]:
    if library := status.library:
        markets = counted(library.countries, "synthetic market" if library.synthetic else "national market")
        editions = f"; {library.vintages} vintages" if library.vintages > 1 else ""
        span = f"{library.first:10} to {library.last:10} {library.values:6,}"
        yield f"{markets:20} {span}  {_fresh(library.freshness)}{editions}"
        if library.freshness.overdue_days:
            yield "An old library only holds fewer precedents. It never holds back a call."
    elif status.observations:
        yield "None stored, so no odds are given. Run `hdis fetch bis`, or `hdis import` the BIS's house prices."


def _fresh(state: Freshness) -> str:
    if not state.overdue_days:
        return f"fresh; next due {state.due}"
    effect = "left out" if not state.needed and state.band == "stale" else state.band
    return f"{counted(state.overdue_days, 'day')} overdue ({effect})"


def _gaps(status: Status) -> Iterator[str]:
    groups: dict[str, list[str]] = defaultdict(list)
    for item in status.series:
        groups[month_ranges(map(parse_month, item.gaps))].append(item.series)
    return (f"{', '.join(names)}: {months}" for months, names in groups.items() if months)


def _wanted(status: Status) -> Iterator[str]:
    for series, figures in groupby(status.wanted, lambda figure: figure.series):
        yield f"{series}: {month_ranges(month_of(figure.start) for figure in figures)}"


def _missing(status: Status, *, needed: bool) -> Iterator[str]:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for item in status.missing:
        if item.needed == needed:
            groups[item.problem, item.cure].append(item.series)
    for (problem, cure), names in groups.items():
        yield f"{', '.join(names)}: {problem}."
        yield f"  {cure}"


def _feeds(status: Status) -> Iterator[str]:
    states = {state.feed: state for state in status.feeds}
    for feed, publisher in PUBLISHERS.items():
        state = "; ".join(_breaker(states[feed])) if feed in states else "never fetched"
        yield f"{publisher:20} {'waits for its terms to be accepted' if feed in status.awaiting_terms else state}"
    if status.awaiting_terms:
        yield "`hdis fetch` shows the terms, and asks."


def _breaker(state: FeedHealth) -> Iterator[str]:
    yield {"closed": "breaker closed", "open": "BREAKER OPEN", "half_open": "breaker half open"}[state.breaker]
    yield f"last good reply {_time(state.last_success)}" if state.last_success else "no good reply yet"
    if state.error:
        yield f"{state.failures} failed in a row ({state.error})"
    if state.retry_at and state.retry_at > clock.now():
        yield f"next try {_time(state.retry_at)}"


def _time(moment: datetime) -> str:
    return f"{moment.astimezone(clock.TORONTO):%Y-%m-%d %H:%M}"
