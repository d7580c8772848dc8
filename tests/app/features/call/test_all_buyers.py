"""`hdis decide --all`, `hdis memo --all`, and filing memos with no broker."""

import json
from zipfile import ZipFile

import pytest

from hdis.features.memo.action import LEFT_OUT
from hdis.home import Home
from hdis_shared.stores.memos import list_memos
from tests.support.memo_cases import pdf_pages
from tests.support.web_home import DAYS, WebHome, tend


@pytest.fixture
def web(monkeypatch):
    web = WebHome(monkeypatch)
    web.store()
    return web


@pytest.fixture
def adviser(web):
    web.profile("ana", name="Lee / Wong")
    web.profile("broken", incme=1)
    web.profile("cal", name="lee wong", segment="freehold")
    web.profile("no-data", segment="townhouse")
    return web


def recorded(web):
    return [entry.call.buyer for entry in Home(web.settings).ledger().entries()]


def shelf(settings, buyer="default"):
    return [(r.week_ending, r.issue, r.action, r.run) for r in list_memos(settings, buyer)]


def test_every_buyer_is_decided_and_recorded_once_whatever_is_wrong_with_another(adviser, hdis):
    code, out, err = hdis("decide", "--all")
    assert code == 2
    assert [line.split()[:2] for line in out.splitlines()[1:5]] == [
        ["ana", "Wait"],
        ["broken", "No"],
        ["cal", "Wait"],
        ["no-data", "No"],
    ]
    assert "No decision for broken" in err and "income" in err and "No decision for no-data" in err
    rows = json.loads(hdis("decide", "--all", "--json").out)
    assert [(row["buyer"]["id"], bool(row["error"])) for row in rows] == [
        ("ana", False),
        ("broken", True),
        ("cal", False),
        ("no-data", True),
    ]
    assert rows[2] == json.loads(hdis("decide", "--buyer", "cal", "--json").out) | {"error": None}
    assert recorded(adviser) == ["ana", "cal"]


def test_all_with_a_supposition_records_nothing_and_with_one_buyer_is_refused(web, hdis):
    code, out, _ = hdis("decide", "--all", "--as-of", DAYS["BUY"])
    assert (code, "Nothing was recorded" in out, recorded(web)) == (0, True, [])
    assert hdis("decide", "--all", "--buyer", "default")[:2] == (2, "")


def test_the_zip_has_a_pdf_for_each_buyer_and_names_those_left_out(adviser, hdis, tmp_path):
    code, _, err = hdis("memo", "--all", "--output", tmp_path / "all.zip")
    assert (code, "broken" in err) == (2, True)
    with ZipFile(tmp_path / "all.zip") as packed:
        first, second, note = packed.namelist()
        assert (first, second) == (
            f"memo-Lee-Wong-as-of-{adviser.today}.pdf",
            f"memo-lee-wong-as-of-{adviser.today}-2.pdf",
        )
        assert "Lee / Wong" in pdf_pages(packed.read(first))[0]
        assert [line.split(":")[0] for line in packed.read(LEFT_OUT).decode().splitlines()[1:]] == ["broken", "no-data"]
    assert (note, recorded(adviser)) == (LEFT_OUT, [])


@pytest.mark.parametrize("flags", [[], ["--output", "all.pdf"], ["--output", "all.zip", "--json"]])
def test_all_memos_need_a_zip_file(hdis, flags):
    assert "--output memos.zip" in hdis("memo", "--all", *flags).err


def test_with_no_data_there_is_no_zip(hdis, tmp_path):
    code, _, err = hdis("memo", "--all", "--output", tmp_path / "all.zip")
    assert (code, "hdis fetch" in err, (tmp_path / "all.zip").exists()) == (2, True, False)


def test_the_page_files_a_memo_for_each_buyer_who_can_be_decided_for(adviser):
    tend()
    assert [len(shelf(adviser.settings, buyer)) for buyer in Home(adviser.settings).buyer_ids()] == [1, 0, 1, 0]


def test_no_two_issues_share_a_file_name(web):
    web.decide(DAYS["BUY"])
    web.profile(horizon_years=1)
    web.decide()
    tend()
    second, first = list_memos(web.settings, "default")
    assert first.file_name("pdf") == f"memo-{first.week_ending}-issue-1-replaced.pdf"
    assert second.file_name("pdf", "../A: B") == f"memo-A-B-{first.week_ending}-issue-2.pdf"
