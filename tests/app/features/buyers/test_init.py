import io
import json

import pytest

from hdis_shared.buyers.files import load_buyer, load_buyers
from hdis_shared.buyers.profile import Profile


@pytest.fixture
def answer(monkeypatch):
    def type_in(*lines, terminal=False):
        stdin = io.StringIO("".join(f"{line}\n" for line in lines))
        stdin.isatty = lambda: terminal
        monkeypatch.setattr("sys.stdin", stdin)

    return type_in


def saved(home):
    return load_buyer(home / "buyers" / "default.toml").profile


def test_the_interview_writes_what_was_said(hdis, home, answer):
    answer("Townhouse", "peel", "$750,000", "160k", "180000", "", "2,400", "y", "8", "10%", "3", "2", "1", "")
    assert hdis("init").code == 0
    assert saved(home) == Profile(
        segment="townhouse",
        area="peel",
        price=750_000,
        cash=160_000,
        income=180_000,
        rent=2_400,
        first_time_buyer=True,
        horizon_years=8,
        risk_tolerance_pct=10,
        loss_aversion=2.5,
        fomo_sensitivity=1,
    )


def test_a_person_is_asked_again_after_a_slip(hdis, home, answer):
    answer("", "", "", "650", "650k", *[""] * 12, "4", "3", "", "", "", terminal=True)
    result = hdis("init")
    assert "looks too small" in result.err and "Type 1, 2 or 3" in result.err
    assert saved(home) == Profile(price=650_000, loss_aversion=3)


@pytest.mark.parametrize("lines", [(), ("condo", "peel"), ("castle", *[""] * 20)])
def test_a_script_that_slips_or_ends_early_saves_nothing(hdis, home, answer, lines):
    answer(*lines)
    assert (hdis("init").code, home.exists()) == (2, False)


def test_flags_need_no_answers_and_text_stays_text(hdis, home):
    name = 'a "b"\nprice = 1 # \\ é'
    result = hdis("init", "--name", name, "--price=600k", "--down=15%", "--no-toronto", "--rent-growth-pct=0", "--json")
    down = {"down_payment": 90_000, "down_payment_pct": 15}
    expected = Profile(name=name.replace("\n", " "), price=600_000, **down, in_toronto=False, rent_growth_pct=0)
    assert saved(home) == Profile(**json.loads(result.out)["profile"]) == expected
    assert (home / "buyers" / "default.toml").stat().st_mode & 0o077 == 0


def test_ask_skips_what_the_flags_gave(hdis, home, answer):
    answer(*[""] * 11)
    result = hdis("init", "--ask", "--area=york", "--fomo=2")
    assert "Where:" not in result.err and "You wait" not in result.err
    assert saved(home) == Profile(area="york", fomo_sensitivity=2)


def test_nothing_is_overwritten_in_silence_or_lost(hdis, home):
    hdis("init", "--rent=1000")
    refused = hdis("init", "--rent=2000")
    assert (refused.code, saved(home).rent) == (2, 1_000)
    assert "--force" in refused.err
    for rent in (2_000, 3_000):
        assert ".bak" in hdis("init", f"--rent={rent}", "--force").out
    assert [load_buyer(path).profile.rent for path in sorted((home / "buyers").iterdir())] == [3_000, 1_000, 2_000]
    assert load_buyers(home / "buyers")[1] == {}


@pytest.mark.parametrize("flags", [("--buyer=../up", "--rent=900"), ("--down=20",), ("--tolerance=0.08",)])
def test_bad_flags_write_nothing(hdis, home, flags):
    assert (hdis("init", *flags).code, home.exists()) == (2, False)


def test_a_place_that_cannot_be_written_is_named(hdis, tmp_path):
    (tmp_path / "file").touch()
    result = hdis("init", "--rent=900", "--profile", tmp_path / "file" / "me.toml")
    assert result.code == 2
    assert "Cannot write" in result.err
