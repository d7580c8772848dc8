import errno
import json
import os
import subprocess
import sys

import pytest

from hdis_shared.wording.notices import SYNTHETIC
from tests.support.memo_cases import pdf_pages

HEAVY = {"openai", "typst", "jinja2", "prometheus_client", "jax", "numpy"}


def test_markdown_goes_to_standard_output_and_nothing_is_recorded(hdis, home):
    code, out, err = hdis("memo", "--sample", "--as-of", "2023-09-01")
    assert (code, err) == (0, "")
    assert out.startswith(f"> {SYNTHETIC}")
    assert "## What changed since 25 August 2023" in out
    assert {path.name for path in home.glob("*")} <= {"cache"}


def test_the_ending_of_the_output_picks_the_format_and_replacing_is_said(hdis, tmp_path):
    path = tmp_path / "memo.PDF"
    path.write_text("earlier")
    assert hdis("memo", "--sample", "--output", path) == (0, "", f"Replaced {path}\n")
    assert len(pdf_pages(path.read_bytes())) == 1


def test_a_write_that_fails_leaves_the_old_file_as_it_was(hdis, tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "out" / "memo.md"
    path.parent.mkdir()
    path.write_text("earlier")
    monkeypatch.setattr(os, "fsync", disk_full)
    code, _, err = hdis("memo", "--sample", "--output", path)
    assert (code, "No space left on device" in err) == (2, True)
    assert [(each, each.read_text()) for each in path.parent.iterdir()] == [(path, "earlier")]


def test_json_is_the_content_model(hdis):
    memo = json.loads(hdis("memo", "--sample", "--as-of", "2023-09-01", "--json").out)
    assert (memo["action"], memo["week_ending"], memo["summary_source"]) == ("WAIT", "2023-09-01", "rules")


@pytest.mark.parametrize(
    ("flags", "cure"),
    [
        ([], "hdis fetch"),
        (["--sample", "--as-of", "2014-01-01"], "months"),
        (["--json", "--format", "pdf"], "Ask for one of them"),
        (["--format", "html", "--output", "memo.pdf"], "End it in .html"),
        (["--sample", "--output", "absent/memo.md"], "a folder you own"),
    ],
)
def test_a_mistake_exits_2_with_the_cure_and_writes_no_memo(hdis, tmp_path, monkeypatch, flags, cure):
    monkeypatch.chdir(tmp_path)
    code, out, err = hdis("memo", *flags)
    assert (code, out) == (2, "")
    assert cure in err
    assert not list(tmp_path.rglob("memo.*"))


@pytest.mark.parametrize(
    ("flags", "cure"), [([], "hdis fetch"), (["--sample", "--as-of", "2014-01-01"], "60 are needed")]
)
def test_with_too_little_data_the_pdf_is_one_page_that_says_so_and_the_command_fails(hdis, tmp_path, flags, cure):
    path = tmp_path / "memo.pdf"
    code, _, err = hdis("memo", "--output", path, *flags)
    [text] = pdf_pages(path.read_bytes())
    assert code == 2
    assert cure in err and cure in text
    assert "No decision" in text
    assert not any(action in text for action in ("Wait", "Prepare", "Buy", "None"))
    assert (SYNTHETIC in text) == ("--sample" in flags)


def test_no_decision_reaches_html_on_standard_output_but_not_json(hdis):
    code, out, _ = hdis("memo", "--format", "html")
    assert (code, "No decision" in out, "None" in out) == (2, True, False)
    assert hdis("memo", "--json")[:2] == (2, "")


def test_no_decision_never_replaces_a_memo(hdis, tmp_path):
    path = tmp_path / "memo.md"
    assert hdis("memo", "--output", path).code == 2
    assert "**No decision.**" in path.read_text()
    path.write_text("earlier")
    assert hdis("memo", "--output", path).code == 2
    assert path.read_text() == "earlier"


def test_a_pdf_is_not_poured_into_a_terminal(hdis, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "Add --output" in hdis("memo", "--sample", "--format", "pdf").err


def test_listing_memos_and_an_unconfigured_model_import_nothing_heavy():
    script = (
        "import sys, hdis.features.memo.command, hdis.features.call.decide_command, hdis_shared.stores.memos\n"
        "from hdis_services.regime import language_model as regime\n"
        "from hdis_services.plateau import language_model as plateau\n"
        "assert regime.consult(1, None, None) == plateau.consult(1, None, None) == 1\n"
        "print(*sys.modules)"
    )
    assert not HEAVY & set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
