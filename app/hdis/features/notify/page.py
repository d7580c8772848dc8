"""Notifications: where to be told, what about, and whether it is working. No answer holds a channel's address."""

from fastapi import Response

from hdis.features.notify import action as notify
from hdis.features.notify.urls import email_url, phone_url, readdressed
from hdis.web.feature import api_router, page_router
from hdis.web.permission import BUYER
from hdis.web.posted import Form, Posted
from hdis.web.visit import Visit, Visitor
from hdis_services.notify import words
from hdis_services.notify.models import Sender
from hdis_shared.base.errors import FieldError, StoreError, UserError
from hdis_shared.base.frozen import Frozen

PATH = "/notifications"
WORDS = {"notifications": words}
WAYS = {"phone": "Phone", "email": "Email", "other": "Telegram, Slack and others"}
_SHOWN_AGAIN = ("address", "to", "server", "label", "who")  # the other fields are secrets


class Sending(Frozen):
    sender: Sender | None
    channels: list[notify.Listed]


router, api = page_router(BUYER), api_router(BUYER)


@api.get(PATH, summary="The channels that hear of a buyer, and who is sending")
def sending(visit: Visitor) -> Sending:
    return Sending(sender=_sender(visit), channels=notify.listing(visit.home, visit.buyer_id))


@router.get(PATH)
def notifications(visit: Visitor, way: str = "phone") -> Response:
    return _page(visit, way)


@router.post(PATH)
def add(visit: Visitor, form: Posted) -> Response:
    try:
        buyer = None if form["who"] == "everyone" else visit.buyer_id
        channel = notify.add(
            visit.home, notify.ChannelRequest(_url(visit, form), buyer, form.all("topics"), label=form["label"])
        )
    except StoreError:
        raise
    except UserError as error:
        mistakes = error.by_field if isinstance(error, FieldError) else {"all": error.cause}
        typed = {name: form[name] for name in _SHOWN_AGAIN}
        return _page(visit, form["way"], 422, typed=typed, mistakes=mistakes, ticked=form.all("topics"))
    return visit.done(f"{words.channel_name(channel)} is added. Send a test to be sure that it reaches you.", PATH)


@router.post(f"{PATH}/{{channel}}/topics")
def choose(visit: Visitor, channel: str, form: Posted) -> Response:
    try:
        chosen = notify.choose(visit.home, channel, form.all("topics"))
    except UserError as error:
        return visit.done(f"Nothing was saved. {error.cause}", PATH, failed=True)
    return visit.done(f"{words.channel_name(chosen)} will be told of {words.topics(chosen)}.", PATH)


@router.post(f"{PATH}/{{channel}}/test")
def send_test(visit: Visitor, channel: str) -> Response:
    """It takes no form, so a slow channel keeps nobody else from saving."""
    [result] = notify.send_test(visit.home, channel)
    if result.failure:
        return visit.done(f"The test was not sent. {words.why_failed(result.failure)}", PATH, failed=True)
    return visit.done("The test was sent. Check that it arrived.", PATH)


@router.post(f"{PATH}/{{channel}}/remove")
def remove(visit: Visitor, channel: str, _: Posted) -> Response:
    return visit.done(f"{words.channel_name(notify.remove(visit.home, channel))} is removed.", PATH)


def _sender(visit: Visit) -> Sender | None:
    """The page sends as soon as there is anything to send."""
    return notify.sender(visit.home) or ("page" if visit.background.working and not visit.trouble else None)


def _url(visit: Visit, form: Form) -> str:
    if form["way"] == "phone":
        return phone_url(form["topic"])
    if form["way"] == "email":
        url = email_url(form["address"], form["password"], form["server"])
        return readdressed(url, form["to"]) if form["to"] else url
    if form["way"] == "mailbox":
        if not (mailbox := notify.owners_mailbox(visit.home)):
            raise UserError("There is no mailbox to send from. Choose Email.")
        return readdressed(mailbox, form["to"])
    return form["url"]


def _page(visit: Visit, way: str, code: int = 200, **context: object) -> Response:
    """A channel whose buyer has gone shows on every buyer's page, or it could never be removed."""
    channels = notify.listing(visit.home, names=visit.names)
    shown = [each for each in channels if each.buyer == visit.buyer_id or each.whose is None]
    ways = WAYS | ({"mailbox": "Email from your mailbox"} if notify.owners_mailbox(visit.home) else {})
    return visit.render(
        "notifications",
        code,
        channels=shown,
        failing_elsewhere={each.buyer: each.whose for each in channels if each.health.failure and each not in shown},
        sender=_sender(visit),
        ways=ways,
        way=way if way in ways else "other",
        **{"ticked": notify.USUAL} | context,
    )
