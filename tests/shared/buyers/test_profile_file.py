import sys
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.base.errors import UserError
from hdis_shared.buyers.files import load_buyer, load_buyers
from hdis_shared.buyers.keys import KEYS
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.model.purchase import RiskModel

TEXT = 'name = "Café"\nsegment = "townhouse"\nprice = 650000\nmortgage_rate = 4.5\nin_toronto = true\n'
PROFILE = Profile(name="Café", segment="townhouse", price=650_000, mortgage_rate=4.5, in_toronto=True)


def load(folder, content):
    path = folder / "home.toml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_buyer(path)


def test_every_key_is_described():
    assert {*KEYS, "down_payment_pct"} == set(Profile.model_fields)
    assert tuple(KEYS["risk_model"].choices) == get_args(RiskModel)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_however_it_was_saved(tmp_path, encoding, newline):
    assert load(tmp_path, TEXT.replace("\n", newline).encode(encoding)) == Buyer(id="home", profile=PROFILE)


@pytest.mark.parametrize(
    ("tidy", "typed"),
    [
        *(("650000", price) for price in ('"$650,000.00"  # tops', '"650 000 $"', "'650k'", "6.5e5", "650_000")),
        *(("true", yes) for yes in ('"yes"', '"Y"')),
        *(("4.5", rate) for rate in ("4.500", '"4.5%"', '"4,5"', '"4.5 percent"')),
        ('"townhouse"', '"Townhouse"'),
        ("mortgage_rate = ", "Mortgage-rate = "),
    ],
)
def test_however_it_was_typed(tmp_path, tidy, typed):
    assert load(tmp_path, TEXT.replace(tidy, typed)).profile == PROFILE


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("incom = 90000", "Did you mean 'income'?"),
        ("segment = 'condos'", "Did you mean 'condo'?"),
        ("mortgage_rate = 0.045", "in percent, like 4.5"),
        ("mortgage_rate = 45", "from 0.5% to 30%"),
        ("rent = 2000\nname = Unit #304", "It reads: name = Unit #304"),
        ("risk_tolerance_pct = 0.08", "like 8"),
        ("price = 650", "too small"),
        ("price = 650.000", "could be 650 or 650000"),
        ("price = -650000", "too small"),
        ("price = nan", "not a number"),
        ("price = true", "not a number"),
        ("price = [500000, 600000]", "one value"),
        ("down_payment = 20", "write 20%"),
        ("down_payment = 20%", "double quotes"),
        ("income = 9000", "in dollars a year"),
        ("rent = 31200", "in dollars a month"),
        ("amortization_years = 25.5", "not a whole number"),
        ("loss_aversion = 4", "from 1 to 3"),
        ("in_toronto = 'maybe'", "neither yes nor no"),
        ("price = 500000\ndown_payment = 600000", "more than the price"),
        ("rent = 2000\nrent = 2100", "line 2"),
        ("rent = 2000\nRent = 2100", "given twice"),
        ("[buyer]\nrent = 2000", "Remove the line [buyer]"),
        ("rent\u00a0= 2000", "an invisible character"),
        ("just some words", "key = value"),
    ],
)
def test_a_mistake_names_the_file_and_the_cure(tmp_path, text, says):
    with pytest.raises(UserError) as error:
        load(tmp_path, text)
    assert says in str(error.value)
    assert "home.toml" in str(error.value)


def test_all_mistakes_come_at_once(tmp_path):
    with pytest.raises(UserError, match=r"(?s)prize.*\n.*rent"):
        load(tmp_path, "prize = 500000\nrent = -1")


@given(st.sampled_from(list(KEYS)), st.text(max_size=12) | st.integers().map(str) | st.floats().map(str))
def test_any_value_gives_a_profile_or_a_message(tmp_path, key, value):
    try:
        assert isinstance(load(tmp_path, f"{key} = {value}").profile, Profile)
    except UserError as error:
        assert "home.toml" in str(error)


def test_no_profile_means_the_default_buyer(tmp_path):
    for leaving in ("._a.toml", "a.toml.1.bak", "notes.txt"):
        (tmp_path / leaving).write_text("?")
    assert load_buyers(tmp_path) == load_buyers(tmp_path / "missing") == ([Buyer()], {})


def test_a_bad_profile_is_never_replaced_by_the_default_and_stops_no_other(tmp_path):
    (tmp_path / "bad.toml").write_text("price = 5")
    (tmp_path / "notepad.toml.txt").write_text(TEXT, "utf-8")
    buyers, errors = load_buyers(tmp_path)
    assert (buyers, sorted(errors)) == ([], ["bad", "notepad"])
    assert "Rename it to notepad.toml" in errors["notepad"]
    load(tmp_path, TEXT)
    assert load_buyers(tmp_path) == ([Buyer(id="home", profile=PROFILE)], errors)


def test_a_file_in_place_of_the_folder_is_an_error(tmp_path):
    (tmp_path / "buyers").touch()
    with pytest.raises(UserError, match="folder of profiles"):
        load_buyers(tmp_path / "buyers")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_text_fails_that_buyer_alone(tmp_path):
    for name in ("caf\udce9", "good"):
        (tmp_path / f"{name}.toml").write_text("")
    buyers, errors = load_buyers(tmp_path)
    assert [buyer.id for buyer in buyers] == ["good"] and "Rename it" in errors["caf?"]
