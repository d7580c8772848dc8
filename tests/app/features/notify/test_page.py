"""The Notifications page, and the page standing in for the notify service."""

import pytest

from hdis.features.access import password
from hdis.features.notify import action as notify
from hdis.home import Home
from hdis_services.notify import Courier
from hdis_services.notify.words import SENDER_WORDS
from tests.support.receivers import SECRET, Mailbox, Webhook
from tests.support.web_home import AWKWARD_NAMES, Client, WebHome, invited, text_of

PAGE = "/notifications"


@pytest.fixture
def web(monkeypatch):
    return WebHome(monkeypatch)


@pytest.fixture
def hook():
    with Webhook() as server:
        yield server


def channels(client, **query):
    return client.get(f"/api{PAGE}", params=query).json()["channels"]


def test_a_channel_is_added_tested_changed_and_removed_and_its_address_never_shows(web, hook):
    client = Client()
    pages = [client.post(PAGE, data={"way": "other", "url": hook.url, "topics": "call", "label": AWKWARD_NAMES[0]})]
    [channel] = channels(client)
    path = f"{PAGE}/{channel['id']}"
    assert (channel["buyer"], channel["topics"]) == ("default", ["call"]) and AWKWARD_NAMES[0] not in pages[0].text
    hook.status = 404
    pages += [client.post(f"{path}/test"), client.get(PAGE), client.get(f"/api{PAGE}")]
    assert "404" in text_of(pages[-2]) and "Failing" in text_of(pages[-2])
    hook.status = 200
    pages += [client.post(f"{path}/test"), client.post(f"{path}/topics", data={"topics": ["memo", "stale"]})]
    pages.append(client.post(f"{path}/topics"))
    assert len(hook.received) == 1 and "Failing" not in text_of(pages[-1])
    assert channels(client)[0]["topics"] == ["stale", "memo"]
    pages.append(client.post(f"{path}/remove"))
    assert channels(client) == [] and client.post(f"{path}/remove").status_code == 404
    assert all(page.status_code == 200 and SECRET not in page.text + str(page.url) for page in pages)


@pytest.mark.parametrize(
    "form",
    [
        {"way": "other", "url": f"syslog://{SECRET}"},
        {"way": "phone", "topic": f"{SECRET}?"},
        {"way": "email", "address": "me@example.invalid", "password": SECRET},
        {"way": SECRET, "url": ""},
    ],
)
def test_a_refused_form_saves_nothing_and_does_not_send_the_secret_back(web, form):
    client = Client()
    page = client.post(PAGE, data=form | {"topics": "call"})
    assert page.status_code == 422 and SECRET not in page.text and channels(client) == []


def test_a_buyers_page_shows_theirs_and_the_advisers_and_points_to_failures_elsewhere(web, hook):
    client = Client()
    for buyer in ("ana", "raj"):
        web.profile(buyer)
        client.post(f"{PAGE}?buyer={buyer}", data={"url": hook.url, "topics": "call", "label": f"of-{buyer}"})
    client.post(f"{PAGE}?buyer=raj", data={"url": hook.url, "topics": "call", "who": "everyone", "label": "of-all"})
    hook.status = 500
    notify.send_test(Home.from_env(), channels(client, buyer="raj")[0]["id"])
    text = client.text(PAGE, buyer="ana")
    assert ["of-ana" in text, "of-all" in text, "of-raj" in text, "not reaching raj" in text] == [1, 1, 0, 1]
    (web.settings.buyers / "raj.toml").unlink()
    assert "of-raj" in client.text(PAGE, buyer="ana")


def test_the_page_says_who_is_sending_from_the_first_channel_on(web, hook):
    client = Client()
    client.app.state.background.start()
    assert SENDER_WORDS["page"] in text_of(client.post(PAGE, data={"way": "other", "url": hook.url, "topics": "call"}))
    client.app.state.background.stop()
    assert SENDER_WORDS[None] in Client().text(PAGE)
    Courier(web.settings).store.beat("service")
    assert SENDER_WORDS["service"] in client.text(PAGE)


def test_mail_goes_from_the_owners_mailbox_to_the_buyer_alone_who_never_sees_it(web):
    owner, form = Client(), {"way": "mailbox", "to": "ana+home@example.invalid", "topics": "call"}
    web.profile("ana")
    with Mailbox().open() as mailbox:
        notify.add(Home.from_env(), notify.ChannelRequest(f"{mailbox.url}&cc=office@example.invalid"))
        assert "from your mailbox" in owner.text(PAGE) and owner.post(PAGE, data=form).status_code == 200
        password.set_password(web.settings, "tulip anvil marmalade")
        ana = invited(owner, "ana")
        [channel] = channels(ana)
        pages = [ana.post(f"{PAGE}/{channel['id']}/test"), ana.get(f"/api{PAGE}"), ana.post(PAGE, data=form)]
    [mail] = mailbox.received
    assert (mail["to"], mail["cc"], "hdis@example.invalid" in mail["from"]) == (form["to"], None, True)
    assert pages[-1].status_code == 422 and not any(
        "hdis@" in page.text or "from your mailbox</a>" in page.text for page in pages
    )
