"""A home that version 1 wrote opens whole, and a program written against version 1 keeps working."""

import json
from datetime import datetime

import pytest
from fastapi.testclient import TestClient

from hdis.web.app import create_app
from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from tests.release import surface


@pytest.fixture(autouse=True)
def old_home(home, tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(f"{surface.LAST_DAY}T12:00-04:00"))
    monkeypatch.chdir(tmp_path)
    return surface.open_home(home)


@pytest.fixture
def output(hdis):
    def run(*args):
        result = hdis(*args)
        assert result.code == 0, (args, result.out[-2000:], result.err)
        return result.out

    return run


@pytest.fixture
def client():
    return TestClient(create_app(Settings.from_env()), base_url="http://localhost")


def test_the_history_is_whole(output):
    lines = json.loads(output("history", "--json"))
    assert [(line["buyer"], line["as_of"], line["action"]) for line in lines] == [
        ("default", "2022-01-20", "PREPARE"),
        ("default", "2022-10-20", "PREPARE"),
        ("default", "2022-12-20", "BUY_HIGH_CONVICTION"),
        ("second", "2023-03-18", "PREPARE"),
        ("default", "2023-03-18", "PREPARE"),
    ]
    assert [departure["why"] for departure in lines[2]["departures"]] == ["the lease ended"]


def test_every_entry_replays_and_explains_under_the_policy_it_was_made_with(output):
    assert [replay["same"] for replay in json.loads(output("replay", "--all", "--json"))] == [True] * 5
    for line in json.loads(output("history", "--json")):
        trace = json.loads(output("explain", "--entry", line["entry"], "--json"))
        assert (trace["decision"]["action"], trace["policy_hash"]) == (line["action"], line["policy_hash"])
        assert line["policy_hash"] in output("explain", "--entry", line["entry"], "--all-rows")


def test_the_data_feeds_profile_and_policy_are_read(output):
    status, decided = (json.loads(output(command, "--json")) for command in ("status", "decide"))
    assert status["observations"] == 792
    assert {feed["feed"]: feed["failures"] for feed in status["feeds"]} == {"crea": 1, "valet": 0}
    assert (decided["policy_version"], decided["buyer"]["profile"]["income"]) == ("mine", 190_000)


def test_the_filed_memo_is_served_as_it_was(client, old_home):
    [memo] = [memo for memo in client.get("/api/memos").json() if memo["issue"] == 1]
    assert (
        client.get("/memos/2023-03-17/1/memo.pdf").content == (old_home / "memos" / memo["paths"]["pdf"]).read_bytes()
    )


def test_commands_flags_and_public_events_remain():
    assert surface.released("flags") - surface.flags() == set()
    assert surface.released("public_events") - surface.public_events() == set()


def test_the_commands_json_keeps_its_keys_and_types(output):
    assert surface.lost("command_json", surface.command_json(output)) == set()


def test_the_routes_remain_with_their_json(client):
    assert surface.lost("route_json", surface.route_json(client)) == set()
