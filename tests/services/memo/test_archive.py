import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.memo import publish
from hdis_shared.base.settings import Settings
from hdis_shared.stores.memos import buyer_folder, list_memos
from tests.support.memo_cases import WAIT, assess, changed, decision_made, pdf_pages, unwrapped

KILLED_AT_THE_PDF = """
import os, sys
from hdis_services.memo import archive, formats
from hdis_shared.events import DecisionMade
from hdis_shared.base.settings import Settings
formats.typeset = lambda *_: os._exit(9)
archive.publish(DecisionMade.model_validate_json(sys.stdin.read()), Settings.from_env())
"""


@pytest.fixture
def settings(home):
    return Settings(home)


def made(run, action="WAIT", *, days=0, store="store", buyer="default"):
    state = changed(assess(WAIT), decision__action=action, as_of=WAIT + timedelta(days), buyer__id=buyer)
    return decision_made(state, run, store)


def shelf(settings):
    return [(str(r.week_ending), r.issue, r.action, r.replaced) for r in list_memos(settings, "default")]


def contents(settings, event):
    return [(settings.memos / name).read_bytes() for name in event.files]


def test_a_week_is_filed_in_three_formats_and_a_redelivery_repeats_the_event(settings):
    assert list_memos(settings, "default") == []
    event = publish(made(1), settings)
    assert event.files == tuple(f"default/2023-08-18/memo.{kind}" for kind in ("md", "html", "pdf"))
    assert (event.id, event.action, event.sample) == ("store:1:memo.published:default", "WAIT", True)
    markdown, html, pdf = contents(settings, event)
    assert b"**Wait.**" in markdown
    assert html.startswith(b"<!doctype html>")
    assert len(pdf_pages(pdf)) == 1
    assert publish(made(1), settings) == event
    assert shelf(settings) == [("2023-08-18", 1, "WAIT", False)]


def test_the_same_action_later_in_the_week_writes_nothing_and_next_week_does(settings):
    publish(made(1), settings)
    assert publish(made(2, days=2), settings) is None
    assert publish(made(3, days=3), settings).week_ending.isoformat() == "2023-08-25"
    assert shelf(settings) == [("2023-08-25", 1, "WAIT", False), ("2023-08-18", 1, "WAIT", False)]


def test_a_changed_action_reissues_says_so_and_keeps_the_earlier_files(settings):
    first = publish(made(1), settings)
    before = contents(settings, first)
    second = publish(made(2, "PREPARE", days=1), settings)
    notice = "The call has changed. This replaces the memo of 22 August 2023, which said “Wait”."
    assert notice in unwrapped(contents(settings, second)[0].decode())
    assert contents(settings, first) == before
    assert publish(made(1), settings) == first
    publish(made(3, days=1), settings)
    assert [row[1:] for row in shelf(settings)] == [(3, "WAIT", False), (2, "PREPARE", True), (1, "WAIT", True)]


@pytest.mark.parametrize("order", list(permutations([1, 2, 3])), ids=str)
def test_in_any_order_the_newest_action_stands(settings, order):
    for run in order * 2:
        publish(made(run, "PREPARE" if run == 2 else "WAIT"), settings)
    records = list_memos(settings, "default")
    assert records[0].action == "WAIT"
    assert [r.run for r in records] == sorted({r.run for r in records}, reverse=True)


def test_a_late_run_still_files_its_own_week(settings):
    publish(made(2, days=7), settings)
    publish(made(1, "PREPARE"), settings)
    assert shelf(settings) == [("2023-08-25", 1, "WAIT", False), ("2023-08-18", 1, "PREPARE", False)]


def test_a_new_store_numbers_its_runs_afresh_so_dates_decide(settings):
    publish(made(40), settings)
    assert publish(made(1, "PREPARE", days=1, store="new"), settings).action == "PREPARE"
    assert publish(made(41), settings) is None


def test_replicas_agree_on_one_memo(settings):
    with ThreadPoolExecutor(4) as pool:
        events = list(pool.map(publish, [made(1)] * 4, [settings] * 4))
    assert events == [events[0]] * 4
    assert shelf(settings) == [("2023-08-18", 1, "WAIT", False)]


def test_a_kill_part_way_shows_nothing_and_the_redelivery_finishes(settings):
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_THE_PDF], input=made(1).model_dump_json().encode())
    assert killed.returncode == 9
    assert [p.name for p in (settings.memos / "default").iterdir() if not p.name.startswith(".")] == []
    assert all(contents(settings, publish(made(1), settings)))
    assert shelf(settings) == [("2023-08-18", 1, "WAIT", False)]


def test_a_damaged_record_is_reported_and_its_files_are_kept(settings, caplog):
    first = publish(made(1), settings)
    before = contents(settings, first)
    (settings.memos / "default/2023-08-18/record.json").write_text("{")
    assert publish(made(2), settings).files[0] == "default/2023-08-18.2/memo.md"
    assert contents(settings, first) == before
    assert "cannot be read" in caplog.text


@pytest.mark.parametrize("buyer", ["..", "../../<script>[1]*", "é" * 120])
def test_an_odd_id_stays_inside_the_memos_folder(settings, buyer):
    event = publish(made(1, buyer=buyer), settings)
    assert all((settings.memos / name).resolve().parents[2] == settings.memos for name in event.files)
    assert [record.buyer for record in list_memos(settings, buyer)] == [buyer]


@given(st.lists(st.text(max_size=80) | st.text("./\\~a ", max_size=4), unique=True, max_size=8))
def test_each_id_has_a_folder_of_its_own(ids):
    settings = Settings.from_env()
    folders = {buyer_folder(settings, buyer) for buyer in ids}
    assert len(folders) == len(ids)
    assert all(f.parent == settings.memos and f.name[0] != "." and len(f.name.encode()) < 256 for f in folders)
