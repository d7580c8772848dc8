import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis.actions.cost import work_out
from hdis_shared.base.errors import UserError
from hdis_shared.buyers.profile import Profile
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
        "cash_to_close": 32_995,
        "monthly_cost": 3864.80,
        "highest": None,
    }
    assert {key: report[key] for key in expected} == expected
    assert report == cost(hdis, "--price $500,000 --down 5% --rate 5% --years 25 --toronto --first-time")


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
        ("--price 600000 --down 10% --rate 5 --years 30", "--first-time or --new-home"),
        ("--price 600000 --rate 5 --as-of 2020-01-01", "2021-06-01"),
        ("--price 600000 --rate 0.05", "in percent"),
        ("--price 600000 --rate 5 --years 0", "whole years"),
        ("--price inf --rate 5", "not a number"),
        ("--price 600000", "needs a price and a rate"),
        ("--buyer nobody", "nobody.toml"),
    ],
)
def test_refusals_say_what_to_do(hdis, flags, says):
    result = hdis("cost", *flags.split())
    assert (result.code, result.out) == (2, "")
    assert says in result.err


def test_failing_to_qualify_is_an_answer_and_not_an_error(hdis):
    result = hdis("cost", "--price=900k", "--down=20%", "--rate=4.5", "--income=100k", "--cash=190k")
    assert result.code == 0
    for line in ("Stress test at 6.5%: failed", "$6,475 short", "Highest price you qualify for"):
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
        return work_out(profile, date(2026, 12, 1), default_policy().buyer)

    highest = at(price=400_000).highest
    assert at(price=highest.price, down_payment=highest.down_payment).financing.passed
    assert highest.limited_by
    try:
        assert not at(price=highest.price + 1).financing.passed
    except UserError:
        assert "minimum_down" in highest.limited_by
