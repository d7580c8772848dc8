"""hdis notify"""

import io
import json
import stat

import pytest

from hdis_shared.base.settings import Settings
from tests.support.receivers import SECRET, Mailbox, Webhook
from tests.support.stack import write_profile


@pytest.fixture
def notify(hdis):
    """Nothing that it prints ever holds the secret."""

    def run(*args, code=0):
        result = hdis("notify", *args)
        assert result.code == code and SECRET not in result.out + result.err, result
        return json.loads(result.out) if "--json" in args and code < 2 else result.out + result.err

    return run


@pytest.fixture
def hook():
    with Webhook() as server:
        yield server


def test_add_list_test_and_remove(notify, hook, home):
    assert notify("list", "--json") == [] and "hdis notify add" in notify() and not home.exists()
    with Mailbox().open() as mailbox:
        webhook = notify("add", hook.url, "--json")
        assert "hdis up" in notify("add", mailbox.url, "--buyer", "default", "--memo", "--label", "Work")
        assert hook.tries == 0
        notify("test")
    assert len(hook.received) == len(mailbox.received) == 1
    first, second = notify("list", "--json")
    assert (first["id"], first["buyer"], "memo" in first["topics"]) == (webhook["id"], None, False)
    assert (second["kind"], second["buyer"], "memo" in second["topics"]) == ("Email", "default", True)
    assert first["health"]["last_sent"] and "Work" in notify("list")
    notify("remove", webhook["id"])
    notify("remove", mailbox.url)
    assert notify("list", "--json") == []


def test_the_urls_are_in_one_private_file(notify, hook, home):
    write_profile(Settings.from_env(), "ana")
    notify("add", hook.url, "--buyer", "ana")
    notify("test")
    [path] = [path for path in home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()]
    assert (stat.S_IMODE(path.stat().st_mode), stat.S_IMODE(path.parent.stat().st_mode)) == (0o600, 0o700)


def test_a_failed_test_exits_1_and_shows_in_the_list(notify, hook):
    hook.status = 401
    notify("add", hook.url)
    assert [(each["sent"], each["failure"]["status"]) for each in notify("test", "--json", code=1)] == [(False, 401)]
    assert "401" in notify("test", code=1) and "401" in notify("list")


def test_the_same_address_again_changes_its_choices_and_can_come_from_standard_input(notify, hook, monkeypatch):
    first = notify("add", hook.url, "--json")
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{hook.url}\n"))
    again = notify("add", "-", "--about", "deadlines, call", "--json")
    assert again == first | {"topics": ["call", "deadlines"]} and len(notify("list", "--json")) == 1


def test_a_channel_follows_its_buyer_through_a_rename(notify, hook, home):
    for buyer in ("ana", "raj"):
        write_profile(Settings.from_env(), buyer)
    notify("add", hook.url, "--buyer", "ana")
    (home / "buyers/ana.toml").rename(home / "buyers/anita.toml")
    assert [len(notify("list", "--buyer", buyer, "--json")) for buyer in ("anita", "raj")] == [1, 0]


@pytest.mark.parametrize(
    ("args", "cure"),
    [
        (["add", f"syslog://{SECRET}"], "Email"),
        (["add", "URL", "--buyer", "nobody"], "no profile"),
        (["add", "URL", "--about", "cal"], "'call'"),
        (["add", "URL", "--about", ""], "at least one"),
        (["add", "URL", "--label", "URL"], "plain words"),
        (["add", f"gotify://127.0.0.1:1/{SECRET}", "--memo"], "PDF"),
        (["remove", "URL"], "hdis notify list"),
        (["test"], "hdis notify add"),
    ],
)
def test_a_mistake_names_its_cure_and_saves_nothing(notify, hook, home, args, cure):
    assert cure in notify(*(hook.url if arg == "URL" else arg for arg in args), code=2)
    assert not (home / "notify").exists()


def test_a_damaged_file_is_named_and_neither_quoted_nor_overwritten(notify, hook, home):
    notify("add", hook.url)
    path = home / "notify/channels.json"
    path.write_text(damaged := path.read_text()[:-5])
    assert "channels.json is damaged" in notify("add", f"{hook.url}2", code=2) and path.read_text() == damaged
