import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from hdis.features.access import password
from hdis.features.access.passes import Passes, buyers_passes, end_access, passes_path
from hdis.features.notify import action as notify
from hdis.features.property.action import Properties
from hdis.home import Home
from hdis.web.plain import SERVER_TROUBLE
from hdis_services.notify import ChannelBook, transport
from hdis_shared.base.settings import Settings
from tests.support.receivers import Webhook
from tests.support.web_home import Client, invited, menu_paths, text_of

SECRET = "tulip anvil marmalade"


@pytest.fixture
def owner(empty, web):
    empty.profile("ann", name="Ann")
    empty.profile("zebulon", name="Zebulon")
    assert "The password is set" in text_of(web.post("/access/password", data={"password": SECRET, "again": SECRET}))
    return web


def id_of(name):
    return Home.from_env().id_of(name)


def link_for(owner, name="ann"):
    return re.search(r'id="link">(.+?)<', owner.post("/access/invite", data={"id": id_of(name)}).text)[1]


def is_in(browser):
    return browser.get("/api/buyers").is_success


def test_a_link_survives_previews_works_once_and_is_not_stored(empty, owner):
    link, ann, second = link_for(owner), Client(), Client()
    previews = [second.head(link), second.get(link)]
    assert [reply.status_code for reply in previews] == [200, 200] and "Ann" not in previews[1].text
    assert not is_in(second) and "1 unused link" in owner.text("/access")
    assert ann.post(link).url.path == "/numbers"
    assert ann.get("/api/buyers").json()["buyers"] == ["ann"] and "Signed in on 1 device" in owner.text("/access")
    assert (second.get(link).status_code, second.post(link).status_code, is_in(second)) == (410, 410, False)
    assert ann.get(link).url.path == "/"
    stored = b"".join(file.read_bytes() for file in empty.settings.root.glob("access.*"))
    assert not any(secret.encode() in stored for secret in (link[-40:], *ann.cookies.values()))


def test_of_many_who_use_a_link_at_once_one_gets_in(empty):
    passes = Passes(empty.settings, "secret")
    token, _ = passes.issue("invitation", "ann")
    assert passes.resume(token) is None
    with ThreadPoolExecutor(8) as pool:
        assert sum(map(bool, pool.map(passes.exchange, [token] * 8))) == 1


def test_links_and_sessions_expire_and_a_buyer_who_comes_back_stays(empty, owner):
    link, regular, absent = link_for(owner), invited(owner, "ann"), invited(owner, "ann")
    empty.today += timedelta(days=8)
    assert Client().post(link).status_code == 410 and is_in(owner)
    empty.today += timedelta(days=60)
    assert (is_in(owner), is_in(regular)) == (False, True)
    empty.today += timedelta(days=60)
    assert (is_in(regular), is_in(absent)) == (True, False)


def test_signing_out_ends_a_copy_of_the_cookie_and_no_other_session(owner):
    other = invited(owner, "ann")
    for browser in (invited(owner, "ann"), owner):
        copy = Client()
        copy.cookies.update(browser.cookies)
        assert is_in(copy)
        browser.post("/sign-out")
        assert (is_in(copy), is_in(other)) == (False, True)


def test_the_command_invites_and_revokes(empty, hdis, monkeypatch):
    empty.profile("ann")
    empty.profile("zebulon")
    refused = hdis("invite", "ann")
    assert (refused.code, "hdis password" in refused.err, refused.out) == (2, True, "")
    password.set_password(empty.settings, SECRET)
    assert hdis("invite", "nobody").code == 2
    local = hdis("invite", "ann")
    assert re.fullmatch(r"http://127.0.0.1:8470/invite/\w+\n", local.out) and "HDIS_WEB_URL" in local.err
    monkeypatch.setenv("HDIS_WEB_HOSTS", "nas.local")
    assert hdis("invite", "ann").out.startswith("http://nas.local:8470/invite/")
    monkeypatch.setenv("HDIS_WEB_URL", "https://homes.test")
    assert json.loads(hdis("invite", "ann", "--json").out)["link"].startswith("https://homes.test/invite/")
    ann, other = invited(Client(), "ann"), invited(Client(), "zebulon")
    assert "3 unused links and 1 sign-in" in hdis("invite", "ann", "--revoke").out
    assert (is_in(ann), is_in(other), Client().post(local.out.strip()).status_code) == (False, True, 410)


def test_the_owner_changes_and_removes_the_password_only_by_giving_it(empty, owner):
    ann, link, new = invited(owner, "ann"), link_for(owner), {"password": "a new password", "again": "a new password"}
    for wrong in ({"current": "a guess"}, {"again": "another"}, {"password": "short", "again": "short"}):
        reply = owner.post("/access/password", data={"current": SECRET, **new, **wrong})
        assert (reply.status_code, SECRET in reply.text, is_in(ann)) == (422, False, True)
    owner.post("/access/password", data={"current": SECRET, **new})
    assert (is_in(owner), is_in(ann), Client().post(link).status_code) == (True, False, 410)
    assert owner.post("/access/password/remove", data={"current": SECRET}).status_code == 422
    invited(owner, "ann")
    owner.post("/access/password/remove", data={"current": "a new password"})
    assert is_in(Client()) and not buyers_passes(empty.settings)
    assert Client(loopback=False).post("/access/password", data=new).status_code == 403


def test_a_session_follows_its_buyer_and_never_becomes_another(empty, owner):
    ann, folder = invited(owner, "ann"), empty.settings.buyers
    (folder / "ann.toml").rename(folder / "anne.toml")
    assert ann.get("/api/buyers").json()["buyers"] == ["anne"]
    buyer = id_of("anne")
    (folder / "anne.toml").rename(folder / "anne.away")
    assert not is_in(ann)
    (folder / "anne.away").rename(folder / "anne.toml")
    assert is_in(ann) and "Synthetic" not in ann.get("/numbers?sample=1").text
    sample = Client(Settings.from_env(sample=True))
    sample.cookies.update(ann.cookies)
    assert not is_in(sample)
    end_access(empty.settings, buyer)
    assert not is_in(ann) and buyer.encode() not in passes_path(empty.settings).read_bytes()


def test_a_buyer_invited_before_any_profile_does_not_get_the_next_one(empty, web, hdis):
    password.set_password(empty.settings, SECRET)
    first = invited(web, "default")
    first.post("/properties", data={"form": "new", "new-name": "Mine", "new-price": "650k"})
    assert hdis("init", "--buyer", "zebulon", "--price", "500k").code == 0
    assert first.get("/api/buyers").json()["buyers"] == ["default"]


def test_a_damaged_store_locks_browsers_out_until_the_password_is_set_again(empty, owner):
    passes_path(empty.settings).write_text("not a store")
    assert owner.get("/").status_code == 503
    password.set_password(empty.settings, SECRET)
    owner.post("/sign-in", data={"password": SECRET})
    assert is_in(owner)


def test_a_buyers_version_moves_only_with_their_own_things(empty, owner):
    ann, home = invited(owner, "ann"), Home(empty.settings)
    before = ann.get("/api/version").json()
    empty.profile("newcomer", income=90_000)
    Properties(home, id_of("zebulon")).add("Theirs", {"price": "650k"})
    assert ann.get("/api/version").json() == before
    Properties(home, id_of("ann")).add("Theirs", {"price": "650k"})
    assert ann.get("/api/version").json() != before


def test_a_buyer_is_shown_no_path_whatever_is_broken(empty, owner):
    ann, root = invited(owner, "ann"), empty.settings.root
    paths = [path for path in menu_paths() if ann.get(path).is_success] + ["/api/buyers", "/api/decision"]

    def shown():
        text = " ".join(ann.get(path).text for path in paths)
        assert str(root) not in text and "hdis " not in text and "zebulon" not in text.lower()
        return text

    assert "Whoever invited you adds them" in shown()
    with (root / "buyers/ann.toml").open("r+") as file:
        text = file.read()
        file.seek(0)
        file.write(f'income = "plenty"\n{text}')
    assert "plenty" in shown()
    (root / "buyers/ann.toml").write_text(text)
    for name in ("policy.toml", "ledger.sqlite", "properties.sqlite", "quotes.sqlite"):
        (root / name).write_text("broken")
    assert SERVER_TROUBLE in shown()


def test_a_buyers_channel_is_theirs_and_is_checked_again_when_it_is_sent_to(empty, owner, monkeypatch):
    ann, book = invited(owner, "ann"), ChannelBook(empty.settings)
    with Webhook() as hook:
        form = {"way": "other", "url": hook.url, "topics": "call", "who": "everyone"}
        assert "private network" in ann.post("/notifications", data=form).text and not book.channels()
        monkeypatch.setattr(transport, "leads_inside", lambda _: False)  # a name that was public when it was added
        ann.post("/notifications", data=form)
        [channel] = book.channels()
        assert channel.buyer == id_of("ann")
        assert "private network" in ann.post(f"/notifications/{channel.id}/test").text
        assert notify.send_test(Home(empty.settings))[0].failure.cause == "private" and not hook.tries


def test_a_restore_revives_no_session_and_hands_none_to_another(empty, owner, hdis, tmp_path, monkeypatch):
    ann, link = invited(owner, "ann"), link_for(owner)
    assert hdis("backup", tmp_path / "backup.zip").code == 0
    empty.profile("later", name="Later")
    invited(owner, "later")
    assert hdis("restore", tmp_path / "backup.zip", "--force").code == 0
    assert is_in(owner) and is_in(ann) and list(buyers_passes(empty.settings)) == [id_of("ann")]
    monkeypatch.setenv("HDIS_HOME", str(tmp_path / "lost"))
    assert hdis("restore", tmp_path / "backup.zip").code == 0
    for browser in (owner, ann):
        copy = Client()
        copy.cookies.update(browser.cookies)
        assert (copy.get("/").status_code, copy.post(link).status_code) == (401, 410)


def test_a_kill_while_links_are_used_loses_no_session_and_revives_no_link(empty):
    work = (
        "from hdis.features.access.passes import Passes, Settings\n"
        "passes = Passes(Settings.from_env(), 'secret')\n"
        "while link := passes.issue('invitation', 'ann')[0]: print(link, passes.exchange(link), flush=True)"
    )
    passes = Passes(empty.settings, "secret")
    for pause in (0, 0.003, 0.011):
        with subprocess.Popen([sys.executable, "-c", work], stdout=subprocess.PIPE, text=True) as writer:
            used = [writer.stdout.readline().split() for _ in range(3)]
            time.sleep(pause)
            writer.kill()
        assert all(passes.exchange(link) is None and passes.resume(session).buyer == "ann" for link, session in used)
