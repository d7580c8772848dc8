"""Every buyer, led by those who need attention. It reads recorded decisions, so a long list is quick."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import chain
from typing import Literal, get_args

from hdis.features.quotes.store import QuoteBook
from hdis.home import Home
from hdis_services.notify import ChannelBook, NotificationStore
from hdis_services.notify.words import channel_name
from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import day_name
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers import identity
from hdis_shared.buyers.comparing import has_other_numbers, numbers_hash
from hdis_shared.buyers.files import DEFAULT, ProfileFile, absent_buyers
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action
from hdis_shared.model.purchase import Standing
from hdis_shared.property.deadline_words import TO_DO, days_away
from hdis_shared.property.reminders import open_deadlines
from hdis_shared.stores.ledger import Outcome, Position
from hdis_shared.wording.labels import ACTION_WORDS

NEWS_LASTS = timedelta(days=30)  # a call is monthly
DEADLINE_NEAR = timedelta(days=7)  # either side of today
HOLD_NEAR = timedelta(days=14)
MOST_WORKED_OUT = 10  # buyers with no recorded call on their numbers; of more, none is worked out on the spot
Kind = Literal["removal", "deadline", "rate_hold", "call_changed", "newly_able", "channel", "profile"]  # by urgency


class Reason(Frozen):
    kind: Kind
    text: str
    day: date | None = None


class Line(Frozen):
    id: str
    name: str  # the profile's file
    label: str
    attention: tuple[Reason, ...] = ()
    action: Action | None = None  # None until there is a call on these numbers
    as_of: date | None = None
    recorded: bool = False
    selling: bool = False
    financing: Standing | None = None
    price: float | None = None
    limit: float | None = None  # the most that a lender and their cash allow
    shortfall: float | None = None  # of cash, for that price
    ready_on: date | None = None  # when their saving covers it


class Worklist(Frozen):
    sample: bool
    buyers: list[Line]
    without_profile: list[str]  # ids whose profile has gone, and whose records are still held


def worklist(home: Home, assess: Callable[[Buyer], Assessment]) -> Worklist:
    roster, recorded = home.roster(), home.ledger().positions()
    positions = {
        file.id: recorded[file.id]
        for file in roster
        if file.id in recorded and not (file.error or has_other_numbers(file.profile, recorded[file.id].numbers_hash))
    }
    behind = [file for file in roster if file.id not in positions and not file.error]
    for file in behind if len(behind) <= MOST_WORKED_OUT else ():
        with suppress(UserError):  # too little data, which their own page explains
            positions[file.id] = _position(assess(file.buyer()))
    today, reasons = home.today(), defaultdict(list)
    for buyer, reason in chain(
        _deadlines(home, today), _holds(home, today), _news(home, today, positions), _channels(home)
    ):
        reasons[buyer].append(reason)

    register, absent = identity.read_register(home.settings.buyers), absent_buyers(home.settings.buyers)
    unfinished = {buyer for buyer in absent if identity.tombstone(buyer) in register}
    cut_off = Reason(kind="removal", text="Their removal was cut off. Remove them again to finish it.")
    lines = [Line(id=buyer, name=buyer, label=buyer, attention=(cut_off,)) for buyer in unfinished]
    namesakes = Counter(file.label.casefold() for file in roster)
    for file in (file for file in roster if file.id not in unfinished):
        faults = [Reason(kind="profile", text="Their numbers need correcting.")] if file.error else []
        line = _line(file, positions.get(file.id)).model_copy(
            update={
                "label": f"{file.label} ({file.name})" if namesakes[file.label.casefold()] > 1 else file.label,
                "attention": tuple(sorted([*reasons[file.id], *faults], key=_urgency)),
                "recorded": file.id in positions and positions[file.id] is recorded.get(file.id),
            }
        )
        lines.append(line)
    lines.sort(key=lambda line: (not line.attention, [*map(_urgency, line.attention[:1])], line.label.casefold()))
    # Every home starts with `default`, who may never have been anyone.
    gone = sorted(buyer for buyer in absent - unfinished if buyer != DEFAULT or buyer in recorded)
    return Worklist(sample=home.settings.sample, buyers=lines, without_profile=gone)


def _urgency(reason: Reason) -> tuple[int, date]:
    return get_args(Kind).index(reason.kind), reason.day or date.min


def _position(state: Assessment) -> Position:
    return Position(state.as_of, need(state.decision).action, numbers_hash(state.buyer.profile), need(state.purchase))


def _line(file: ProfileFile, position: Position | None) -> Line:
    line = Line(id=file.id, name=file.name, label=file.label)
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
            "ready_on": short and short.ready_on,
        }
    )


def _deadlines(home: Home, today: date) -> Iterator[tuple[str, Reason]]:
    for state, deadline in open_deadlines(home.settings):
        if abs(left := deadline.due.day - today) <= DEADLINE_NEAR:
            text = f"{TO_DO[deadline.name]}: due {days_away(left.days)}, for {state.id}."
            yield state.buyer, Reason(kind="deadline", text=text, day=deadline.due.day)


def _holds(home: Home, today: date) -> Iterator[tuple[str, Reason]]:
    for buyer, quote in QuoteBook(home.settings).expiring(today, today + HOLD_NEAR):
        text = f"The rate hold from {quote.lender} ends {days_away((need(quote.expires) - today).days)}."
        yield buyer, Reason(kind="rate_hold", text=text, day=quote.expires)


def _news(home: Home, today: date, positions: dict[str, Position]) -> Iterator[tuple[str, Reason]]:
    """Each buyer's last change of each kind, while it still holds. A first call is no change."""
    last: dict[str, Outcome] = {}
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
    passed = {buyer for buyer, position in positions.items() if position.purchase.financing.standing == "passed"}
    yield from ((buyer, reason) for buyer, reason in able.items() if buyer in passed)


def _channels(home: Home) -> Iterator[tuple[str, Reason]]:
    health = NotificationStore(home.settings).health()
    for channel in ChannelBook(home.settings).channels():
        if channel.buyer and channel.id in health and (since := health[channel.id].failing_since):
            text = f"Messages to {channel_name(channel)} have failed since {day_name(since.date())}."
            yield channel.buyer, Reason(kind="channel", text=text, day=since.date())
