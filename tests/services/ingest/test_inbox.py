from datetime import date

import pytest

from hdis_services.ingest import importer, inbox
from hdis_shared.base.settings import Settings
from hdis_shared.policy.loading import default_policy
from hdis_shared.stores.observations import ObservationStore
from tests.support.market_watch_pdf import Issue

GOOD = "date,sales\n2024-05,900\n"


@pytest.fixture
def folder(home, monkeypatch):
    monkeypatch.setattr(inbox, "SETTLE_SECONDS", 0)
    (home / "inbox").mkdir(parents=True)
    return home / "inbox"


def sweep(today=date(2024, 7, 25)):
    settings = Settings.from_env()
    results = inbox.sweep(settings, ObservationStore(settings.observations_db), default_policy(), today)
    return [(result.name, result.added, bool(result.error)) for result in results]


def test_files_are_read_once_and_left_alone(folder, monkeypatch):
    (folder / "2024").mkdir()
    (folder / "2024/good.csv").write_text(GOOD)
    for name in ("bad.csv", "README.md", ".DS_Store", "mw.pdf.crdownload", "~$book.xlsx"):
        (folder / name).write_text("nonsense\n")
    before = sorted(folder.rglob("*"))
    folder.chmod(0o555)
    assert sweep() == [("2024/good.csv", 1, False), ("bad.csv", 0, True)]
    assert sweep() == []
    monkeypatch.setattr(importer, "load", lambda path: pytest.fail(f"{path} was read again"))
    assert sweep() == []
    assert sorted(folder.rglob("*")) == before
    folder.chmod(0o755)


def test_status_lists_a_refusal_until_the_file_is_mended_or_removed(folder, hdis):
    for name in "ab":
        (folder / name).write_text("date,sales\n2024-05,lots\n")
    sweep()
    assert "a, row 2: sales 'lots' is not a number" in hdis("status").out
    (folder / "a").write_text(GOOD)
    (folder / "b").unlink()
    assert sweep() == [("a", 1, False)]
    assert "Refused" not in hdis("status").out


def test_a_refusal_is_reconsidered_on_another_day(folder):
    (folder / "early.csv").write_text("date,sales\n2024-07,900\n")
    assert sweep() == [("early.csv", 0, True)]
    assert sweep(date(2024, 8, 1)) == [("early.csv", 1, False)]


def test_a_table_that_stops_in_mid_row_is_given_time(folder, monkeypatch):
    (folder / "slow.csv").write_text(GOOD[:-2])
    assert sweep() == []
    monkeypatch.setattr(inbox, "MID_ROW_SECONDS", 0)
    assert sweep() == [("slow.csv", 1, False)]


def test_a_file_that_grows_while_we_wait_is_left_for_the_next_sweep(folder, monkeypatch):
    (folder / "slow.csv").write_text(GOOD)
    with monkeypatch.context() as patch:
        patch.setattr(inbox.time, "sleep", lambda seconds: (folder / "slow.csv").write_text(GOOD + "2024-06,910\n"))
        assert sweep() == []
    assert sweep() == [("slow.csv", 2, False)]


def test_half_a_pdf_is_read_once_it_is_whole(folder):
    pdf = Issue(date(2024, 5, 1), "2026").pdf()
    (folder / "mw.pdf").write_bytes(pdf[: len(pdf) // 2])
    assert sweep() == [("mw.pdf", 0, True)]
    (folder / "mw.pdf").write_bytes(pdf)
    assert sweep() == [("mw.pdf", 120, False)]


def test_a_new_store_reads_the_inbox_again(folder, home):
    (folder / "good.csv").write_text(GOOD)
    sweep()
    (home / "observations.sqlite").unlink()
    assert sweep() == [("good.csv", 1, False)]


def test_an_inbox_that_is_no_folder_is_reported_once(folder):
    folder.rmdir()
    folder.write_text("")
    assert sweep() == [(".", 0, True)]
    assert sweep() == []
