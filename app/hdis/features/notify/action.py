"""Choosing where to be told, and seeing whether it works."""

import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from hdis.features.notify.urls import is_mailbox
from hdis.home import Home
from hdis_services.notify import ChannelBook, Courier, NotificationStore, check_url
from hdis_services.notify.models import TOPICS, Channel, Failure, Health, SecretChannel, Sender, Topic
from hdis_shared.base import clock
from hdis_shared.base.errors import NotFoundError, Remedy, UserError, nearest
from hdis_shared.base.frozen import Frozen

USUAL: tuple[Topic, ...] = ("call", "alerts", "deadlines", "stale")
LONGEST_LABEL = 40
MOST_FOR_ONE = 20  # channels that follow one buyer, or everyone


@dataclass(frozen=True)
class ChannelRequest:
    url: str = field(repr=False)
    buyer: str | None = None  # None follows everyone
    topics: Collection[str] | None = None  # None is the usual ones
    memo: bool = False  # besides those
    label: str = ""


class Listed(Channel):
    whose: str | None  # what to call the buyer; None for everyone, or once the profile has gone
    health: Health


class TestedChannel(Frozen):
    channel: Channel
    sent: bool
    failure: Failure | None


def add(home: Home, request: ChannelRequest) -> Channel:
    """Sends nothing. The same address for the same buyer is the same channel, with its choices replaced."""
    url, label = request.url.strip(), " ".join(request.label.split())
    invited = home.only is not None
    buyer = home.buyer_id(request.buyer) if invited or request.buyer is not None else None
    usual = USUAL if buyer else (*USUAL, "sources")
    asked = list(usual if request.topics is None else request.topics)
    topics = _checked(url, [*asked, "memo"] if request.memo else asked)
    if len(label) > LONGEST_LABEL or "://" in label or not label.isprintable():
        raise UserError(f"A label is shown on the page. Make it a few plain words, {LONGEST_LABEL} letters at most.")
    if buyer:
        home.enrol()
    kind = check_url(url, only_public=invited).kind
    with ChannelBook(home.settings).changing() as channels:
        theirs = {channel.url: channel for channel in channels.values() if channel.buyer == buyer}
        if known := theirs.get(url):
            limited = known.public_only and invited
            channel = known.model_copy(update={"topics": topics, "label": label or known.label, "public_only": limited})
        elif len(theirs) >= MOST_FOR_ONE:
            raise UserError(f"There are already {MOST_FOR_ONE} channels for the same people. Remove one first.")
        else:
            name = f"{kind.split()[-1].lower()}-{secrets.token_hex(3)}"
            channel = SecretChannel(
                id=name,
                kind=kind,
                label=label,
                buyer=buyer,
                topics=topics,
                added_at=clock.now(),
                url=url,
                public_only=invited,
            )
        channels[channel.id] = channel
    return _shown(channel)


def owners_mailbox(home: Home) -> str | None:
    """The newest email channel that follows everyone. Its password serves for mail to each buyer."""
    channels = _within_reach(home, ChannelBook(home.settings).channels())
    return next((each.url for each in reversed(channels) if each.buyer is None and is_mailbox(each.url)), None)


def choose(home: Home, channel_id: str, topics: Collection[str]) -> Channel:
    """What a channel is told of from now on."""
    with ChannelBook(home.settings).changing() as channels:
        channel = _find(_within_reach(home, channels.values()), channel_id)
        channels[channel.id] = channel = channel.model_copy(update={"topics": _checked(channel.url, topics)})
    return _shown(channel)


def remove(home: Home, channel_id: str) -> Channel:
    """Its address goes, and whatever was waiting for it."""
    book = ChannelBook(home.settings)
    channel = _find(_within_reach(home, book.channels()), channel_id)
    with book.changing() as channels:
        channels.pop(channel.id, None)
    NotificationStore(home.settings).forget(channel.id)
    return _shown(channel)


def listing(home: Home, buyer: str | None = None, names: Mapping[str, str] | None = None) -> list[Listed]:
    """With a buyer named, the channels that hear of that buyer. `names` spares a reading of the roster."""
    names, health = names or {file.id: file.label for file in home.roster()}, NotificationStore(home.settings).health()
    return [
        Listed(**dict(_shown(each)), whose=names.get(each.buyer or ""), health=health.get(each.id, Health()))
        for each in _hearing_of(home, buyer)
    ]


def send_test(home: Home, channel_id: str | None = None, buyer: str | None = None) -> list[TestedChannel]:
    """To one channel, or to all that `listing` gives. It needs no service."""
    channels = _hearing_of(home, buyer)
    if channel_id:
        channels = [_find(channels, channel_id)]
    if not channels:
        raise UserError("There is no channel to test.", Remedy("Add one with `hdis notify add URL`."))
    with ThreadPoolExecutor(16) as pool:
        failures = list(pool.map(Courier(home.settings).test, channels))
    return [
        TestedChannel(channel=_shown(channel), sent=not failure, failure=failure)
        for channel, failure in zip(channels, failures, strict=True)
    ]


def sender(home: Home) -> Sender | None:
    store = NotificationStore(home.settings)
    return "service" if store.is_alive("service") else "page" if store.is_alive("page") else None


def _hearing_of(home: Home, buyer: str | None) -> list[SecretChannel]:
    wanted = buyer and home.buyer_id(buyer)
    channels = _within_reach(home, ChannelBook(home.settings).channels())
    return [each for each in channels if not wanted or each.buyer in (None, wanted)]


def _within_reach(home: Home, channels: Iterable[SecretChannel]) -> list[SecretChannel]:
    """An invited buyer has only their own, and not those that follow everyone."""
    return [each for each in channels if home.only in (None, each.buyer)]


def _checked(url: str, topics: Collection[str]) -> tuple[Topic, ...]:
    destination = check_url(url)
    for topic in topics:
        if topic not in TOPICS:
            raise UserError(f"That is not something to be told about. {nearest(topic, TOPICS)}")
    if not topics:
        raise UserError("Choose at least one thing to be told about.")
    if "memo" in topics and not destination.takes_files:
        raise UserError(f"That {destination.kind} address cannot take the memo's PDF. Use email for the memo.")
    return tuple(topic for topic in TOPICS if topic in topics)


def _find(channels: Sequence[SecretChannel], typed: str) -> SecretChannel:
    """By id, or by its address. What was typed is not quoted, in case it is an address."""
    found = [channel for channel in channels if typed.strip() in (channel.id, channel.url)]
    if not found:
        raise NotFoundError("There is no such channel.", Remedy("`hdis notify list` gives each one's id."))
    if len(found) > 1:
        raise UserError(f"Several channels have that address. Name one: {', '.join(each.id for each in found)}.")
    return found[0]


def _shown(channel: SecretChannel) -> Channel:
    return Channel.model_validate(channel.model_dump(exclude={"url", "public_only"}))
