"""A home that version 2 wrote opens whole, and so does its backup."""

import json
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from hdis.features.access.password import read_credentials
from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from hdis_shared.stores.memos import list_memos

VERSION_2 = Path(__file__).with_name("version_2")
EXPECTED = json.loads((VERSION_2 / "expected.json").read_text())
PASSWORD, TOKEN = "a synthetic password", "hdis_pc117SAgWFWBsaIx6u4JKAfvuJ-BuUDAFGrF1iTW33g"


@pytest.fixture(autouse=True, params=["in place", "restored"])
def old_home(request, home, hdis, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat("2025-02-19T12:00-05:00"))
    if request.param == "in place":
        shutil.copytree(VERSION_2 / "home", home)
    else:
        assert hdis("restore", VERSION_2 / "backup.zip").code == 0


@pytest.fixture
def printed(hdis):
    def run(line):
        result = hdis(*line.split(), "--json")
        assert result.code == 0, result.err
        return json.loads(result.out)

    return run


def picked(rows, *keys):
    return [[row[key] for key in keys] for row in rows]


def test_the_history_is_whole_and_replays(printed):
    keys = ("entry", "buyer", "as_of", "action", "departures")
    assert picked(printed("history"), *keys) == picked(EXPECTED["history"], *keys)
    assert [replay["same"] for replay in printed("replay --all")] == [True] * len(EXPECTED["history"])


def test_the_quotes_remain_with_their_loan(printed):
    now, then = printed("quotes --buyer default"), EXPECTED["quotes --buyer default"]
    assert (now["price"], now["down_payment"]) == (650_000, 130_000)
    assert all(quote in picked(now["quotes"], "lender", "rate") for quote in picked(then["quotes"], "lender", "rate"))


def test_a_property_keeps_all_that_was_entered(printed):
    now, then = printed("property show elm --buyer default"), EXPECTED["property show elm --buyer default"]
    entered = {key: value for key, value in then["details"].items() if value is not None}
    assert {key: now["details"][key] for key in entered} == entered
    for text in ("Lender C", "Insurer A", "Leaking tap", "13 Rue Émile"):
        assert text in json.dumps(now, ensure_ascii=False)
    assert printed("property show oak --buyer default")["details"]["price"] == 700_000


def test_the_channels_remain(printed):
    keys = ("id", "label", "buyer")
    assert picked(printed("notify list"), *keys) == picked(EXPECTED["notify list"], *keys)


def test_the_password_and_its_token_still_open_the_page():
    credentials = read_credentials(Settings.from_env())
    assert credentials.accepts_password(PASSWORD) and credentials.accepts_token(TOKEN)
    assert not credentials.accepts_password("another password")


def test_the_memos_are_on_the_shelf_as_they_were(home):
    memos = list_memos(Settings.from_env(), "default")
    assert [str(memo.week_ending) for memo in memos] == ["2025-02-14", "2023-01-13"]
    for path in (path for memo in memos for path in memo.paths.values()):
        assert (home / "memos" / path).read_bytes() == (VERSION_2 / "home/memos" / path).read_bytes()
