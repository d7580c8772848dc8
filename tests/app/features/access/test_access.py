import io
import json

import pytest

from hdis.features.access import password
from hdis.web import sessions
from hdis.web.guard import hosts_from_env
from hdis.web.posted import MOST_BYTES
from hdis_shared.base.errors import UserError
from tests.support.web_home import Client, menu_paths

SECRET = "tulip anvil marmalade"


def wrote(client, empty, **headers):
    """Whether a write went through, which its status must agree with."""
    before = set(empty.settings.buyers.glob("*.toml"))
    reply = client.post("/buyers", data={"name": f"Buyer {len(before)}"}, headers=headers, follow_redirects=False)
    changed = set(empty.settings.buyers.glob("*.toml")) != before
    assert changed == (reply.status_code == 303)
    return changed


@pytest.fixture
def protected(empty):
    password.set_password(empty.settings, SECRET)
    return Client(empty.settings, loopback=False)


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST.:8470", "127.0.0.1:1", "[::1]:8470", "nas.local:80"])
def test_our_own_names_are_answered(empty, monkeypatch, host):
    monkeypatch.setenv("HDIS_WEB_HOSTS", "NAS.local:8470, 192.168.1.20")
    assert Client(empty.settings, hosts=hosts_from_env()).get("/healthz", headers={"host": host}).is_success


def test_other_names_are_refused(web):
    for host in ("other.test", "localhost.other.test", "localhost:80@other.test", "[::2]", ""):
        for path in ("/", "/api/buyers", "/static/page.css"):
            response = web.get(path, headers={"host": host})
            assert (response.status_code, "HDIS_WEB_HOSTS" in response.text) == (400, True)


@pytest.mark.parametrize("hosts", ["*", "http://nas.local/"])
def test_a_host_list_takes_only_names(monkeypatch, hosts):
    monkeypatch.setenv("HDIS_WEB_HOSTS", hosts)
    with pytest.raises(UserError, match="List plain host names"):
        hosts_from_env()


def test_only_get_head_and_post_are_answered(web):
    assert {web.request(verb, "/numbers").status_code for verb in ("PUT", "PATCH", "DELETE", "OPTIONS")} == {405}
    assert web.head("/healthz").status_code == 200


def test_a_form_from_another_site_changes_nothing(empty, web):
    for site in ("cross-site", "same-site"):
        assert not wrote(web, empty, **{"sec-fetch-site": site})
    del web.headers["sec-fetch-site"]  # browsers leave it out on a plain network address
    for origin in ("http://other.test", "http://localhost:9", "null"):
        assert not wrote(web, empty, origin=origin)
    assert wrote(web, empty, origin="http://localhost")


def test_with_no_password_only_this_machine_is_served(empty, web):
    open_to_all = Client(empty.settings, loopback=False)
    assert not wrote(open_to_all, empty)
    assert {open_to_all.get(path).status_code for path in (*menu_paths(), "/api/buyers", "/?sample=1")} == {403}
    assert web.get("/numbers", headers={"via": "1.1 proxy"}).status_code == 403
    assert not wrote(web, empty, **{"x-forwarded-for": "192.0.2.1"})
    assert not wrote(Client(empty.settings, hosts={"nas.local"}), empty, host="nas.local")
    assert wrote(web, empty)


def test_too_much_is_refused_unread(empty, web):
    assert web.post("/data/import", content=b"", headers={"content-length": str(MOST_BYTES + 1)}).status_code == 413
    assert web.post("/data/import", content=iter([b"no length"])).status_code == 411
    assert web.post("/data/import", files=[("files", (f"{n}.csv", b"x")) for n in range(201)]).status_code == 422
    assert not empty.settings.observations_db.exists()


def test_a_password_closes_everything_but_the_health_check(empty, protected):
    empty.profile("private-name")
    for path in (*menu_paths(), "/api/buyers", "/api/version", "/openapi.json", "/static/page.css", "/?sample=1", "/x"):
        reply = protected.get(path)
        assert (reply.status_code, "private-name" in reply.text) == (401, False), path
    assert not wrote(Client(empty.settings), empty)
    assert protected.get("/healthz").json() == {"status": "ok"}


def test_signing_in_returns_to_the_page_and_allows_writing_from_anywhere(empty, protected):
    assert 'name="then" value="/numbers?buyer=default"' in protected.get("/numbers?buyer=default").text
    reply = protected.post("/sign-in", data={"password": SECRET, "then": "/numbers?buyer=default"})
    assert (reply.status_code, reply.url.path) == (200, "/numbers")
    assert "httponly" in reply.history[0].headers["set-cookie"].lower()
    assert wrote(protected, empty)
    assert not wrote(protected, empty, **{"sec-fetch-site": "cross-site"})
    protected.post("/sign-out")
    assert protected.get("/numbers").status_code == 401


def test_signing_in_never_leads_to_another_site(protected):
    for then in ("//other.test", "https://other.test", "/\\other.test", "/\t/other.test"):
        reply = protected.post("/sign-in", data={"password": SECRET, "then": then}, follow_redirects=False)
        assert reply.headers["location"] == "/"


def test_wrong_tries_are_slowed_and_a_right_one_must_wait_too(protected, monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(sessions, "monotonic", lambda: now[0])

    def sign_in(typed):
        reply = protected.post("/sign-in", data={"password": typed}, follow_redirects=False)
        return reply.status_code, reply.headers.get("retry-after")

    assert [sign_in("wrong") for _ in range(4)] == [(401, None)] * 3 + [(429, "2")]
    now[0] += 2
    assert [sign_in("wrong"), sign_in(SECRET)] == [(401, None), (429, "4")]
    now[0] += 4
    assert sign_in(SECRET) == (303, None)


def test_the_command_sets_a_password_makes_tokens_and_withdraws_both(empty, web, hdis, monkeypatch):
    def set_to(typed):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{typed}\n"))
        return hdis("password").code

    def reads(token):
        return Client(empty.settings).get("/api/buyers", headers={"authorization": f"Bearer {token}"}).is_success

    assert (set_to("short"), hdis("password", "--token").code, web.get("/api/buyers").status_code) == (2, 2, 200)
    assert (set_to(SECRET), web.get("/api/buyers").status_code) == (0, 401)
    token, kept = (
        json.loads(hdis("password", "--token", "--json").out)["token"],
        password.credentials_path(empty.settings),
    )
    assert (reads(token), reads(f"{token}x"), reads(SECRET)) == (True, False, False)
    assert (SECRET in kept.read_text(), token in kept.read_text(), kept.stat().st_mode & 0o077) == (False, False, 0)
    web.post("/sign-in", data={"password": SECRET})
    hdis("password", "--revoke-tokens")
    assert (reads(token), web.get("/api/buyers").status_code) == (False, 200)
    set_to("another password")
    assert web.get("/api/buyers").status_code == 401
    hdis("password", "--remove")
    assert web.get("/api/buyers").status_code == 200


def test_a_damaged_password_file_locks_the_page(empty, protected):
    password.credentials_path(empty.settings).write_text("")
    assert (protected.get("/").status_code, protected.get("/healthz").status_code) == (503, 200)
