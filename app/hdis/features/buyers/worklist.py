"""Every buyer, led by those who need attention. It reads recorded decisions, so a long list is quick."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import chain
from typing import Literal, NamedTuple, get_args

from hdis.features.quotes.store import QuoteBook
from hdis.home import Home
from hdis_services.notify import ChannelBook, NotificationStore
from hdis_services.notify.words import channel_name
from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import counted, day_name
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers import identity
from hdis_shared.buyers.comparing import has_other_numbers, numbers_hash
from hdis_shared.buyers.files import DEFAULT, ProfileFile, Roster
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action
from hdis_shared.model.purchase import FinancingStanding
from hdis_shared.property.deadline_words import TO_DO, days_away
from hdis_shared.property.deadlines import Deadline
from hdis_shared.property.reminders import open_deadlines
from hdis_shared.stores.ledger import BriefDecision, NewestDecision
from hdis_shared.wording.labels import ACTION_WORDS

NEWS_LASTS = timedelta(days=30)  # a call is monthly
DEADLINE_NEAR = timedelta(days=7)  # either side of today
HOLD_NEAR = timedelta(days=14)
MOST_WORKED_OUT = 10  # buyers with no recorded call on their numbers; of more, none is worked out on the spot
Assess = Callable[[Buyer], Assessment]
AttentionKind = Literal[
    "removal", "deadline", "rate_hold", "call_changed", "newly_able", "channel", "profile"
]  # by urgency


class Reason(Frozen):
    kind: AttentionKind
    text: str
    day: date | None = None


class WorklistLine(Frozen):
    id: str
    name: str  # the profile's file
    label: str
    attention: tuple[Reason, ...] = ()
    action: Action | None = None  # None until there is a call on these numbers
    as_of: date | None = None
    recorded: bool = False
    selling: bool = False
    financing: FinancingStanding | None = None
    price: float | None = None
    limit: float | None = None  # the most that a lender and their cash allow
    shortfall: float | None = None  # of cash, for that price
    other_down: float | None = None  # the down payment that the shortfall is for, if it is not the planned one
    ready_on: date | None = None  # when their saving covers it


class Worklist(Frozen):
    sample: bool
    buyers: list[WorklistLine]
    without_profile: list[str]  # ids whose profile has gone, and whose records are still held


class Ranked(NamedTuple):
    """A buyer's place in the list, before their figures are read."""

    id: str
    label: str
    attention: list[Reason]
    file: ProfileFile | None  # None while they are being removed


def worklist(home: Home, assess: Assess) -> Worklist:
    lines = with_figures(home, ranking(home, home.roster()), assess)
    return Worklist(sample=home.settings.sample, buyers=lines, without_profile=without_profile(home, home.roster()))


def ranking(home: Home, roster: Roster) -> list[Ranked]:
    today, reasons = home.today(), defaultdict(list)
    for buyer, reason in chain(_deadlines(home, today), _holds(home, today), _news(home, today), _channels(home)):
        reasons[buyer].append(reason)
    for file in (file for file in roster if file.error):
        reasons[file.id].append(Reason(kind="profile", text="Their numbers need correcting."))
    unfinished = identity.being_removed(identity.read_register(home.settings.buyers))
    cut_off = Reason(kind="removal", text="Their removal was cut off. Remove them again to finish it.")
    ranked = [Ranked(buyer, buyer, [cut_off], None) for buyer in unfinished]
    namesakes = Counter(file.label.casefold() for file in roster)
    for file in (file for file in roster if file.id not in unfinished):
        label = f"{file.label} ({file.name})" if namesakes[file.label.casefold()] > 1 else file.label
        ranked.append(Ranked(file.id, label, sorted(reasons[file.id], key=_urgency), file))
    return sorted(
        ranked, key=lambda each: (not each.attention, [*map(_urgency, each.attention[:1])], each.label.casefold())
    )


def with_figures(home: Home, ranked: Sequence[Ranked], assess: Assess) -> list[WorklistLine]:
    sound = [each.file for each in ranked if each.file and not each.file.error]
    last = home.ledger().positions(file.id for file in sound)
    recorded = {
        file.id: last[file.id]
        for file in sound
        if file.id in last and not has_other_numbers(file.profile, last[file.id].numbers_hash)
    }
    behind, positions = [file for file in sound if file.id not in recorded], dict(recorded)
    for file in behind if len(behind) <= MOST_WORKED_OUT else ():
        with suppress(UserError):  # too little data, which their own page explains
            positions[file.id] = _position(assess(file.buyer()))
    return [_line(each, positions.get(each.id), recorded=each.id in recorded) for each in ranked]


def without_profile(home: Home, roster: Roster) -> list[str]:
    """Every home starts with `default`, who may never have been anyone."""
    register = identity.read_register(home.settings.buyers)
    gone = register.keys() - {file.id for file in roster} - identity.being_removed(register)
    return sorted(
        key for key in gone if not identity.is_tombstone(key) and (key != DEFAULT or home.ledger().latest(key))
    )


def _urgency(reason: Reason) -> tuple[int, date]:
    return get_args(AttentionKind).index(reason.kind), reason.day or date.min


def _position(state: Assessment) -> NewestDecision:
    return NewestDecision(
        state.as_of, need(state.decision).action, numbers_hash(state.buyer.profile), need(state.purchase)
    )


def _line(who: Ranked, position: NewestDecision | None, *, recorded: bool) -> WorklistLine:
    name = who.file.name if who.file else who.id
    line = WorklistLine(id=who.id, name=name, label=who.label, attention=tuple(who.attention), recorded=recorded)
    if position is None:
        return line
    purchase = position.purchase
    highest, plan = (purchase.readiness.highest, purchase.readiness.plan) if purchase.readiness else (None, None)
    short = plan if plan and not plan.possible_today else None
    covered = purchase.financing.standing == "passed" or (plan and plan.possible_today)
    return line.model_copy(
        update={
            "action": position.action,
            "as_of": position.as_of,
            "selling": purchase.sale is not None,
            "financing": purchase.financing.standing,
            "price": purchase.price,
            "limit": highest and highest.round_price,
            "shortfall": short.lacking if short else 0.0 if covered else None,
            "other_down": plan.aim if plan and plan.aim != purchase.down_payment else None,
            "ready_on": short and short.ready_on,
        }
    )


def _deadlines(home: Home, today: date) -> Iterator[tuple[str, Reason]]:
    """The earliest of each property's, since they come in a crowd before a closing."""
    near: dict[tuple[str, str], list[Deadline]] = defaultdict(list)
    for state, deadline in open_deadlines(home.settings):
        if abs(deadline.due.day - today) <= DEADLINE_NEAR:
            near[state.buyer, state.id].append(deadline)
    for (buyer, name), deadlines in near.items():
        first, *others = sorted(deadlines, key=lambda deadline: deadline.due.day)
        more = f" It has {counted(len(others), 'more deadline')} by {day_name(others[-1].due.day)}." if others else ""
        text = f"{TO_DO[first.name]}: due {days_away((first.due.day - today).days)}, for {name}.{more}"
        yield buyer, Reason(kind="deadline", text=text, day=first.due.day)


def _holds(home: Home, today: date) -> Iterator[tuple[str, Reason]]:
    for buyer, quote in QuoteBook(home.settings).expiring(today, today + HOLD_NEAR):
        text = f"The rate hold from {quote.lender} ends {days_away((need(quote.expires) - today).days)}."
        yield buyer, Reason(kind="rate_hold", text=text, day=quote.expires)


def _news(home: Home, today: date) -> Iterator[tuple[str, Reason]]:
    """Each buyer's last change of each kind, while it still holds. A first call is no change."""
    last: dict[str, BriefDecision] = {}
    changed: dict[str, Reason] = {}
    able: dict[str, Reason] = {}
    for now in home.ledger().outcomes(today - NEWS_LASTS):
        before, last[now.buyer] = last.get(now.buyer, now), now
        if today - now.as_of > NEWS_LASTS:
            continue
        if now.action != before.action:
            text = f"The call changed from “{ACTION_WORDS[before.action]}” on {day_name(now.as_of)}."
            changed[now.buyer] = Reason(kind="call_changed", text=text, day=now.as_of)
        if now.financed and not before.financed:
            text = f"Newly able to buy: their financing has worked since {day_name(now.as_of)}."
            able[now.buyer] = Reason(kind="newly_able", text=text, day=now.as_of)
    yield from changed.items()
    for buyer, position in home.ledger().positions(able).items():
        if position.purchase.financing.standing == "passed":  # not merely unchecked, now that a figure is cleared
            yield buyer, able[buyer]


def _channels(home: Home) -> Iterator[tuple[str, Reason]]:
    health = NotificationStore(home.settings).health()
    for channel in ChannelBook(home.settings).channels():
        if channel.buyer and channel.id in health and (since := health[channel.id].failing_since):
            text = f"Messages to {channel_name(channel)} have failed since {day_name(since.date())}."
            yield channel.buyer, Reason(kind="channel", text=text, day=since.date())
