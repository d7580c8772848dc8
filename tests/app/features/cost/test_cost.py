import json
import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_shared.buyers.profile import Profile
from hdis_shared.mortgage.pricing import Going
from hdis_shared.mortgage.statement import cost_of
from hdis_shared.policy.loading import default_policy


def cost(hdis, flags):
    result = hdis("cost", *flags.split(), "--json")
    assert result.code == 0, result.err
    return json.loads(result.out)


def test_the_published_example_to_the_cent(hdis):
    report = cost(hdis, "--price 500000 --down 25000 --rate 5 --years 25 --toronto --first-time")
    expected = {
        "payment": 2873.13,
        "insurance_premium": 19_000,
        "premium_tax": 1_520,
        "land_transfer_tax": 4_475,
        "cash_to_close": 33_110.89,
        "monthly_cost": 3864.80,
        "highest": None,
    }
    assert {key: report[key] for key in expected} == expected
    assert report == cost(hdis, "--price $500,000 --down 5% --rate 5% --years 25 --toronto --first-time")


def test_two_buyers_one_of_them_first_time(hdis):
    flags = "--price 700000 --down 20% --rate 4.5 --toronto --buyers 2 --first-time-share 0.5"
    assert cost(hdis, flags)["cash_to_close"] == 158_828.39
    assert cost(hdis, flags.replace("--toronto", "--place Leaside"))["cash_to_close"] == 158_828.39


def test_a_frequency_gives_its_payment_and_leaves_the_monthly_one(hdis):
    flags = "--price 250000 --down 50000 --rate 7.5 --years 15 --frequency accelerated-biweekly"
    report = cost(hdis, flags)
    assert (report["payment"], report["frequency_payment"]) == (1841.03, 920.51)
    assert {plan["frequency"]: plan["payment"] for plan in report["payment_plans"]}["biweekly"] == 848.30
    assert "$920.51" in hdis("cost", *flags.split()).out


def test_a_buyers_cost_assumes_what_their_decision_does(hdis, tmp_path):
    (tmp_path / "mine.toml").write_text("cash = 90000")
    flags = f"--sample --as-of 2025-04-20 --profile {tmp_path / 'mine.toml'}"
    report, decided = cost(hdis, flags), json.loads(hdis("decide", *flags.split(), "--json").out)["purchase"]
    shared = ("price", "mortgage_rate", "down_payment", "monthly_cost", "readiness", "break_even_yearly_change")
    assert {key: report[key] for key in shared} == {key: decided[key] for key in shared}
    assert hdis("cost", *flags.split()).out.startswith("SYNTHETIC")


@pytest.mark.parametrize("cash", [61_000, 85_000, 99_999])
def test_the_printed_highest_price_and_down_payment_pass_when_typed_back(hdis, cash):
    means = f"--rate 4.5 --income 160k --cash {cash}"
    text = hdis("cost", "--price=650k", *means.split()).out
    price, down = re.search(r"qualify for: (\S+) with (\S+) down", text).groups()
    assert all(
        check["met"] for check in cost(hdis, f"--price {price} --down {down} {means}")["financing"]["conditions"]
    )


def test_paying_in_full(hdis):
    report = cost(hdis, "--price 550k --down 100% --rate 5 --income 20k")
    assert (report["payment"], report["cash_to_close"], report["financing"]["stress_test"]) == (0, 559_475, "passed")
    assert "nothing is borrowed" in hdis("cost", "--price=550k", "--down=550k", "--rate=5", "--income=20k").out


def test_a_past_date_uses_that_days_rules(hdis):
    report = cost(hdis, "--price 1200000 --down 95000 --rate 5 --as-of 2024-12-15")
    assert report["rules"]["down_payment"]["since"] == "2024-12-15"
    assert "$240,000" in hdis("cost", "--price=1200000", "--down=95000", "--rate=5", "--as-of=2024-12-14").err


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--price 600000 --down 34999.99 --rate 5", "is $35,000"),
        ("--price 600000 --down 0 --rate 5", "is $35,000"),
        ("--price 600000 --down 20 --rate 5", "write 20%"),
        ("--price 600000 --down 600001 --rate 5", "more than the price"),
        ("--price 600000 --down 10% --rate 5 --years 30", "first-time buyer or a new home"),
        ("--price 600000 --rate 5 --as-of 2020-01-01", "2021-06-01"),
        ("--price 600000 --rate 0.05", "in percent"),
        ("--price 600000 --rate 5 --years 0", "from 1 to 40"),
        ("--price inf --rate 5", "not a number"),
        ("--price 600000", "--rate: Give yours"),
        ("--buyer nobody", "no profile 'nobody'"),
        ("--price 600000 --rate 5 --cash 50k --rrsp 40k --fhsa 16k", "--rrsp: Your FHSA and RRSP hold $56,000"),
        ("--price 600000 --rate 5 --first-time-share 1.5", "from 0% to 100%"),
        ("--price 600000 --rate 5 --frequency daily", "accelerated-biweekly"),
    ],
)
def test_refusals_say_what_to_do(hdis, flags, says):
    result = hdis("cost", *flags.split())
    assert (result.code, result.out) == (2, "")
    assert says in result.err


def test_failing_to_qualify_is_an_answer_and_not_an_error(hdis):
    result = hdis("cost", "--price=900k", "--down=20%", "--rate=4.5", "--income=100k", "--cash=190k")
    assert result.code == 0
    for line in ("would not qualify", "6.5%", "$6,475 short", "Highest price you qualify for"):
        assert line in result.out


def test_flags_replace_a_profiles_values(hdis):
    hdis("init", "--price=500k", "--rate=5", "--toronto")
    report = cost(hdis, "--buyer default --price 550k --no-toronto")
    assert (report["land_transfer_tax"], report["mortgage_rate"]) == (7_475, 5)


@settings(max_examples=25)
@given(
    income=st.integers(60_000, 600_000),
    means=st.dictionaries(st.sampled_from(["cash", "down_payment"]), st.integers(25_000, 400_000), max_size=1),
)
def test_the_highest_price_passes_and_a_dollar_more_does_not(income, means):
    def at(**keys):
        profile = Profile(**{"income": income, "mortgage_rate": 4.5, "in_toronto": True} | means | keys)
        return cost_of(profile, Going(400_000, 4.5), date(2026, 12, 1), default_policy().buyer)

    highest = at(price=400_000).highest
    assert at(price=highest.price, down_payment=highest.down_payment).financing.passed
    assert highest.limited_by
    assert not at(price=highest.price + 1).financing.passed
