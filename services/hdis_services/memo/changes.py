"""What changed since the last week on record, and whether that is news."""

from collections.abc import Iterator

from hdis_services.memo.content import Item, Section, section
from hdis_shared.data.series import SERIES
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.signals import Signals
from hdis_shared.model.week import Week
from hdis_shared.wording.formats import capital, day_name, listed, month_name, percent
from hdis_shared.wording.labels import trends

TITLE = "What changed"
_HEALTH = {"overdue_days", "left_out", "revised", "judged_on"}


def what_changed(state: Assessment, last: Week | None) -> Section:
    if last is None:
        return section(TITLE, ["There is no recent week on record to compare with."])
    now = Week.of(state)
    causes = [*_settings(now, last), *_figures(state, now, last), *_staleness(now, last)]
    effects = list(_effects(now, last))
    if not causes and not effects:
        since = day_name(last.week_ending)
        return section(TITLE, [f"Nothing changed since the week ending {since}: the same figures, and the same call."])
    call = f"Still {now.action}." if now.action == last.action else f"{now.action}; it was {last.action}."
    return section(TITLE, [Item(lead="The call", text=call), *causes, *effects])


def signal_changed(state: Assessment, last: Week | None) -> bool:
    """A trend has turned, or a sign of a plateau has come or gone, in the market that the buyer already followed."""
    if last is None or not _same_market(Week.of(state), last):
        return False
    return (trends(state.signals), state.plateau.components) != (trends(last.signals), last.components)


def _same_market(now: Week, last: Week) -> bool:
    return (now.segment, now.area) == (last.segment, last.area)


def _settings(now: Week, last: Week) -> Iterator[Item]:
    if not _same_market(now, last):
        yield Item(lead="Your profile", text="It names another kind of home or area, so the figures do not compare.")
    elif now.profile_hash != last.profile_hash:
        yield Item(lead="Your profile", text="You changed it. That is not news about the market.")
    if now.policy_hash != last.policy_hash:
        yield Item(lead="The policy", text="Its rules were changed. That is not news about the market.")


def _figures(state: Assessment, now: Week, last: Week) -> Iterator[Item]:
    if not _same_market(now, last):
        return
    month, reopened = month_name(now.signals.month), state.data.reopened_on
    if now.signals.month > last.signals.month:
        yield Item(lead="News", text=f"The figures for {month} are out.")
    elif now.signals.month < last.signals.month:
        yield Item(lead="A revision, not news", text=f"The stored figures now end in {month}.")
    elif _read(now.signals) != _read(last.signals):
        if reopened and reopened >= last.as_of:
            text = f"Figures read for {month} were corrected on {day_name(reopened)}."
            yield Item(lead="A revision, not news", text=text)
        elif (now.policy_hash, now.signals.left_out) == (last.policy_hash, last.signals.left_out):
            yield Item(lead="A revision, not news", text=f"Figures up to {month} were added or corrected.")


def _read(signals: Signals) -> dict[str, object]:
    """The signals without what the passing of days alone can change."""
    return signals.model_dump(exclude=_HEALTH)


def _staleness(now: Week, last: Week) -> Iterator[Item]:
    old, was_old = {*now.stale, *now.signals.left_out}, {*last.stale, *last.signals.left_out}
    if gone := old - was_old:
        yield Item(lead="Late data, not news", text=f"Now too old to use: {_labels(gone)}.")
    elif now.signals.overdue_days > last.signals.overdue_days and _outcome(now) != _outcome(last):
        yield Item(lead="Late data, not news", text="A figure that the call needs is overdue.")
    if back := was_old - old:
        yield Item(lead="Data", text=f"Back in use: {_labels(back)}.")


def _outcome(week: Week) -> tuple[object, ...]:
    return week.action, week.confidence, week.failed_guards


def _labels(series: set[str]) -> str:
    return listed(SERIES[name].label for name in SERIES if name in series)


def _effects(now: Week, last: Week) -> Iterator[Item]:
    if _same_market(now, last):
        before = trends(last.signals)
        if turned := [clause for name, clause in trends(now.signals).items() if clause != before.get(name)]:
            yield Item(lead="Turned", text=f"{capital(listed(turned))}.")
    scores = {
        "plateau score": (f"{last.probability:.2f}", f"{now.probability:.2f}"),
        "buyer leverage": (f"{last.leverage:.2f}", f"{now.leverage:.2f}"),
        "1-in-4 downside": (percent(last.p25), percent(now.p25)),
        "regret balance": (f"{last.regret.rms:+z.2f}", f"{now.regret.rms:+z.2f}"),
        "confidence": (last.confidence, now.confidence),
    }
    if moved := [f"{name} from {old} to {new}" for name, (old, new) in scores.items() if old != new]:
        yield Item(lead="Moved", text=f"{capital('; '.join(moved))}.")
    failing, failed = now.failed_guards, last.failed_guards
    for verb, these, those in (("failing", failing, failed), ("passing", failed, failing)):
        if guards := listed(name for name in these if name not in those):
            yield Item(lead=f"Safety checks now {verb}", text=f"{guards}.")
