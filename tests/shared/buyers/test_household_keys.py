import pytest

from hdis_shared.base.errors import FieldError
from hdis_shared.buyers.files import load_buyers
from hdis_shared.buyers.keys import KEYS, worth_asking
from hdis_shared.buyers.parsing import own_values, parse_profile, with_values
from hdis_shared.buyers.profile import Profile


def mistakes(**typed):
    with pytest.raises(FieldError) as error:
        parse_profile(typed)
    return error.value.by_field


def asked(**typed):
    return {name for name in KEYS if worth_asking(name, parse_profile(typed))}


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"cash": "50k", "fhsa": "16k", "rrsp": "34,000.01"}, "rrsp"),
        ({"fhsa": "16k"}, "fhsa"),
        ({"first_time_share": 1.01}, "first_time_share"),
        ({"buyers": 0}, "buyers"),
        ({"buyers": 1.5}, "buyers"),
        ({"term_years": 10, "amortization_years": 8}, "term_years"),
        ({"current_home_value": "900k", "first_time_buyer": "yes"}, "first_time_buyer"),
        ({"current_mortgage": "300k"}, "current_mortgage"),
        ({"current_home_value": "900k", "current_months_left": "25 years"}, "current_months_left"),
        ({"place": "Mississauga", "area": "york"}, "area"),
        ({"place": "Leaside", "in_toronto": "no"}, "in_toronto"),
        ({"home_type": "detached", "segment": "condo"}, "segment"),
        ({"down_payment": "20"}, "down_payment"),
        ({"incomes": "90k, 70k", "income": "150k"}, "incomes"),
    ],
)
def test_what_is_impossible_is_a_mistake_in_one_field(typed, field):
    assert list(mistakes(**typed)) == [field]


def test_every_mistake_comes_at_once_and_none_is_the_echo_of_another():
    found = mistakes(price="lots", down_payment="20%", cash="?", rrsp="30k", place="Misisauga", first_time_share=50)
    assert set(found) == {"price", "cash", "place", "first_time_share"}
    assert "Mississauga" in found["place"] and "50%" in found["first_time_share"]


def test_a_share_of_the_price_can_be_the_down_payment():
    assert parse_profile({"down_payment": "20%", "price": "650k"}).down_payment == 130_000
    unpriced = parse_profile({"down_payment": "20%"})
    assert (unpriced.down_at(800_000), with_values(unpriced, {"price": "1m"}).down_payment) == (160_000, 200_000)
    assert with_values(unpriced, {"down_payment": "90k"}).down_at(800_000) == 90_000


def test_the_whole_gta_as_the_place_keeps_torontos_tax():
    assert with_values(parse_profile({"in_toronto": "yes"}), {"place": "GTA"}).pays_toronto_tax


def test_the_parts_imply_their_total_and_smaller_savings_can_be_tried():
    profile = parse_profile({"incomes": "90k, 70k", "rrsps": [60_000, "15k"], "cash": "100k"})
    assert (profile.income, profile.rrsp) == (160_000, 75_000)
    assert with_values(profile, {"cash": "50k", "income": "1m"}).model_dump(include={"cash", "incomes"}) == {
        "cash": 50_000,
        "incomes": None,
    }


def test_a_place_and_a_type_imply_the_market_and_do_not_outlive_a_change():
    profile = parse_profile({"place": "Leaside", "home_type": "semi-detached"})
    assert (profile.area, profile.segment, profile.pays_toronto_tax) == ("toronto", "freehold", True)
    assert own_values(profile) == {"place": "c11", "home_type": "semi"}
    moved = with_values(profile, {"place": "oakville", "segment": "condo"})
    assert (moved.area, moved.segment, moved.home_type, moved.pays_toronto_tax) == ("halton", "condo", None, False)


def test_a_profile_of_the_first_release_keeps_its_hash():
    assert Profile(price=650_000, first_time_buyer=True).hash == "906d1d4cc6d53f83"


def test_each_key_is_asked_only_of_those_it_concerns():
    assert {"rent", "fhsa"} <= asked() and not {"current_rate", "first_time_share"} & asked(buyers="1")
    owner = asked(current_home_value="900k", buyers="2", place="Ajax")
    assert {"current_rate", "first_time_share"} <= owner and not {"rent", "rent_growth_pct", "in_toronto"} & owner


@pytest.mark.parametrize("name", [name for name, key in KEYS.items() if key.example])
def test_every_example_is_accepted(name):
    needed = {"cash": "1m", "income": "160k", "current_home_value": "1m"}
    assert getattr(parse_profile(needed | {name: KEYS[name].example}), "down" if name == "down_payment" else name)


@pytest.mark.parametrize("value", ["9" * 5_000, "9" * 900, "0x" + "f" * 900, "9" * 400 + ".5", f'"{"9" * 900}"'])
def test_an_absurd_number_is_one_profiles_short_error(tmp_path, value):
    (tmp_path / "bad.toml").write_text(f"price = {value}")
    (tmp_path / "good.toml").write_text("price = 650000")
    buyers, errors = load_buyers(tmp_path)
    assert ([buyer.id for buyer in buyers], list(errors)) == (["good"], ["bad"])
    assert len(errors["bad"].replace(str(tmp_path), "")) < 200
