from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.base.errors import FieldError, UserError, by_field
from hdis_shared.forms import grammar
from hdis_shared.tables.numbers import parse_number as cell_number
from hdis_shared.tables.periods import date_order, parse_when


@pytest.mark.parametrize(
    "typed",
    ["$ 650,000", "650 000", "650\u202f000,00 $", "CAD 650000", "C$650k", "0.65 million", "650 thousand dollars"],
)
def test_dollars_as_people_type_them(typed):
    assert grammar.number(typed, "$") == cell_number(typed, None, large=True) == 650_000


@pytest.mark.parametrize(
    ("typed", "unit", "period", "number"),
    [
        ("4,25%", "%", None, 4.25),
        ("\u2212 2 per cent", "%", None, -2),
        ("\uff14.\uff15", "%", None, 4.5),
        ("$2,400/month", "$", "month", 2_400),
        ("$28,800 a year", "$", "month", 2_400),
        ("350 per mo.", "$", "year", 4_200),
        ("5 years", "", "year", 5),
        ("5-year", "", "year", 5),
        ("18 months", "", "year", 1.5),
        ("2 yrs", "", "month", 24),
    ],
)
def test_units_and_periods(typed, unit, period, number):
    assert grammar.number(typed, unit, period) == number


@pytest.mark.parametrize(
    ("typed", "unit"),
    [
        *((typed, "$") for typed in ("650.000", "1,23,4", "1900,2600", "500k-600k", "20%", "$5/month", "US$5", "$")),
        *((typed, "%") for typed in ("$4", "4k", float("nan"), 10**400, True)),
    ],
)
def test_what_is_unclear_is_refused(typed, unit):
    with pytest.raises(UserError):
        grammar.number(typed, unit)


def test_a_huge_value_is_not_repeated_whole():
    with pytest.raises(UserError) as error:
        grammar.number("9" * 5_000, "$")
    assert len(str(error.value)) < 150


@given(st.integers(0, 10**11), st.sampled_from([",", " ", "_", ""]))
def test_any_amount_is_read_back_to_the_cent(amount, mark):
    assert grammar.number(f"${amount // 100:,}.{amount % 100:02d}".replace(",", mark), "$") == amount / 100


@pytest.mark.parametrize("typed", [0.5, "0,5", "50%", "1/2", "\u00bd", "Half"])
def test_shares(typed):
    assert grammar.fraction(typed) == 0.5


def test_a_date_is_read_unless_it_could_be_two():
    assert {grammar.day(typed) for typed in ("2027-03-04", "4 March 2027", "Mar. 4, 2027")} == {date(2027, 3, 4)}
    with pytest.raises(UserError, match="could be 2027-03-04 or 2027-04-03"):
        grammar.day("03/04/2027")
    with pytest.raises(UserError, match="could be 2025-02-26 or 2026-02-25"):
        grammar.day("26-02-25")
    assert date_order(["25-11-24", "26-02-25"], daily=True) is None


def test_a_mistake_with_no_field_on_the_form_is_still_shown():
    assert by_field(FieldError({"price": "a", "rrsp": "b"}), ["price"]) == {"price": "a", "all": "b"}
    assert by_field(UserError("c"), ["price"]) == {"all": "c"}


@pytest.mark.parametrize("typed", ["Sept 15, 2026", "15/09/2026", "2026/9/15", "15th September 2026", "20260915"])
def test_a_date_reads_alike_in_a_form_and_a_table(typed):
    assert grammar.day(typed) == parse_when(typed).start == date(2026, 9, 15)


@pytest.mark.parametrize(
    ("typed", "amount"), [("1.2 million", 1.2e6), ("1,2m", 1.2e6), ("1,250k", 1.25e6), ("1.500", 1500), ("-$5", -5)]
)
def test_an_amount_reads_alike_in_a_form_and_a_table(typed, amount):
    assert grammar.number(typed, "$") == cell_number(typed, None, large=True) == amount
