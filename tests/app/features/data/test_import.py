import csv
import io
import json
import subprocess
import sys
from datetime import date

import pytest

from tests.support import publisher_files as files
from tests.support.market_watch_pdf import Issue

GOOD = "date,segment,sales\n2024-01,condo,900\n2024-04,condo,910\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def test_files_are_told_apart_by_content_and_one_refusal_stops_no_other(hdis, folder):
    (folder / "a.pdf").write_text("date,sales\n2024-01,lots\n")
    (folder / "b.csv").write_bytes(Issue(date(2024, 5, 1)).pdf())
    (folder / "c.json").write_bytes(files.crea_zip(date(2024, 5, 1)))
    (folder / "d").write_bytes(files.valet_json("V39079", {date(2024, 5, 1): 5}))
    (folder / "README.md").write_text("notes")
    code, out, err = hdis("import", folder, folder / "absent.csv", "--json")
    report = json.loads(out)
    assert (code, report["refused"]) == (2, 2)
    assert [file["added"] for file in report["files"]] == [0, 120, 452, 1, 0]
    assert "a.pdf, row 2: sales 'lots'" in err
    assert "absent.csv: No such file" in err


def test_importing_twice_changes_nothing_and_says_so(hdis, folder):
    (folder / "a.csv").write_text(GOOD)
    assert "Gap in sales (condo in gta): nothing for 2024-02 to 2024-03." in hdis("import", folder).out
    before = hdis("export", "--all").out
    code, out, _ = hdis("import", folder)
    assert (code, "already imported" in out, hdis("export", "--all").out) == (0, True, before)


def test_an_empty_folder_or_store_is_no_success(hdis, folder):
    assert hdis("import", folder)[::2] == (2, f"hdis: {folder}: there are no files in this folder.\n")
    assert hdis("export").code == 2


@pytest.mark.parametrize("command", [("import", "x.csv"), ("fetch",)])
def test_the_sample_takes_no_real_data(hdis, home, monkeypatch, command):
    monkeypatch.setenv("HDIS_SAMPLE", "1")
    code, _, err = hdis(*command)
    assert (code, "takes no real data" in err, home.exists()) == (2, True, False)


def test_export_gives_the_newest_values_and_no_formulas(hdis, folder):
    (folder / "=cmd.csv").write_text(GOOD)
    (folder / "later.csv").write_text("date,segment,sales\n2024-04,condo,915\n")
    hdis("import", folder)
    assert hdis("export").out.split() == ["date,segment,area,sales", "2024-01,condo,gta,900", "2024-04,condo,gta,915"]
    rows = list(csv.DictReader(io.StringIO(hdis("export", "--all").out)))
    assert [row["source"] for row in rows] == ["'=cmd.csv", "'=cmd.csv", "later.csv"]
    assert json.loads(hdis("export", "--all", "--json").out)[0]["source"] == "=cmd.csv"


def test_status_says_what_is_missing_and_how_to_get_it(hdis, home, folder):
    assert hdis("status").out.splitlines()[:2] == [
        "Nothing is stored for a decision. Run `hdis fetch`.",
        f"Home: {home}",
    ]
    (folder / "a.csv").write_text(GOOD)
    hdis("import", folder)
    status = json.loads(hdis("status", "--json").out)
    missing = {item["series"]: item for item in status["missing"]}
    assert not status["ready"]
    assert status["series"][0]["gaps"] == ["2024-02", "2024-03"]
    assert status["series"][0]["freshness"]["band"] == "stale"
    assert missing["active_listings"]["problem"] == "none stored"
    assert "crea.ca" in missing["benchmark_price_sa"]["cure"]
    assert (missing["mortgage_rate"]["needed"], missing["rent"]["needed"]) == (True, False)


def test_status_of_the_sample(hdis, home):
    assert hdis("status", "--sample").out.startswith("SAMPLE")
    assert json.loads(hdis("status", "--sample", "--json").out)["ready"]
    assert not home.exists()


def test_a_csv_import_loads_no_heavy_library(folder):
    (folder / "a.csv").write_text(GOOD)
    script = (
        "import sys; from hdis.cli import main; import hdis_shared.stores.feeds; "
        "assert main(['import', sys.argv[1]]) == 0; print({'httpx', 'openpyxl', 'pypdfium2', 'jax'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "set()"


def test_publishers_files_agree_with_the_tables_made_from_them(hdis, real_data, tmp_path, monkeypatch):
    theirs = real_data / "publishers"
    paths = [theirs / name for name in ("crea", "valet", "statcan/11100190-eng.zip", "trreb/mw2412.pdf")]
    assert hdis("import", *paths, theirs / "statcan/latestN_v41690973_cpi_canada.json").code == 0
    report = json.loads(hdis("import", real_data / "gta", "--json").out)
    by_name = {file["name"]: file for file in report["files"]}
    assert [file["revised"] for file in report["files"]] == [0] * 6
    assert (by_name["prices.csv"]["added"], by_name["mortgage_rate.csv"]["added"], by_name["income.csv"]["added"]) == (
        0,
        0,
        17,
    )

    everything, decision = hdis("export", "--all").out, hdis("decide", "--as-of", "2025-10-20", "--json").out
    rows = [
        row for row in csv.DictReader(io.StringIO(everything)) if (row["date"], row["segment"]) == ("2022-03", "condo")
    ]
    assert {row["vintage"][:7] for row in rows if "/" in row["vintage"]} == {"2023-02", "2025-08", "2026-03"}

    (tmp_path / "all.csv").write_text(everything)
    monkeypatch.setenv("HDIS_HOME", str(tmp_path / "other"))
    assert hdis("import", tmp_path / "all.csv").code == 0
    assert sorted(hdis("export", "--all").out.splitlines()) == sorted(everything.splitlines())
    assert hdis("decide", "--as-of", "2025-10-20", "--json").out == decision != ""
