from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.tables.numbers import decimal_mark, parse_number
from hdis_shared.tables.periods import date_order, parse_when, period_of


@pytest.mark.parametrize(
    ("text", "large", "value"),
    [
        ("$812,400", True, 812_400),
        ("812\u202f400,50 $", True, 812_400.5),
        ("1.812.400", True, 1_812_400),
        ("1'238", True, 1238),
        ("1.238", True, 1238),
        ("8.124E+05", True, 812_400),
        ("4,35 %", False, 4.35),
        ("4,125", False, 4.125),
        ("\u22120.25", False, -0.25),
        ("\uff15.\uff15", False, 5.5),
    ],
)
def test_numbers(text, large, value):
    assert parse_number(text, None, large=large) == value


@pytest.mark.parametrize("text", ["inf", "1e999", "about 5", "1,23,4", "12 5", "29\u00b2", "#DIV/0!"])
def test_what_is_not_a_number(text):
    with pytest.raises(ValueError, match="not a number"):
        parse_number(text, ".", large=True)


def test_twelve_point_000_needs_evidence():
    with pytest.raises(ValueError, match="could be 12 or 12000"):
        parse_number("12.000", None, large=True)
    assert parse_number("12.000", decimal_mark(["29,5"]), large=True) == 12_000
    assert parse_number("12.000", decimal_mark(["29.5"]), large=True) == 12


@given(
    st.integers(0, 10**10), st.sampled_from([",.", ".,", " ,", "'.", "\u00a0,"]), st.sampled_from(["{}", "${}", "{} $"])
)
def test_money_survives_any_locale(cents, marks, shape):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(shape.format(text), None, large=True) == cents / 100


@given(
    st.dates(date(1971, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%B %d, %Y", "%d-%b-%y", "%A, %d %B %Y", "%Y-%m-%dT00:00:00Z"]),
)
def test_days_in_any_spelling(day, form):
    assert parse_when(day.strftime(form)) == (day, "day")


@pytest.mark.parametrize("text", ["2024-05", "May 2024", "MAY-24", "mai 2024", "05/2024", "202405", "2024M05", "45413"])
def test_months_in_any_spelling(text):
    assert period_of("sales", parse_when(text)) == date(2024, 5, 1)


@pytest.mark.parametrize("cell", ["2024-13", "2024-02-30", "soon", "2024-Q5", "0000", 2024.1])
def test_what_is_not_a_date(cell):
    with pytest.raises(ValueError, match="not a date"):
        parse_when(cell)


def test_day_and_month_are_never_guessed():
    with pytest.raises(ValueError, match="could be 2024-01-05 or 2024-05-01"):
        parse_when("01/05/2024", date_order(["01/05/2024"], daily=False))
    assert date_order(["01/05/2024", "01/06/2024"], daily=True) is None
    assert date_order(["01/05/2024", "01/06/2024"], daily=False) == "day first"
    assert date_order(["01/05/2024", "01/17/2024"], daily=True) == "month first"


def test_a_period_fits_its_series():
    assert period_of("rent", parse_when("Q2 2024")) == period_of("rent", parse_when("2024-06-30")) == date(2024, 4, 1)
    assert period_of("policy_rate", parse_when("2024-02")) == date(2024, 2, 29)
    with pytest.raises(ValueError, match="whole quarter"):
        period_of("sales", parse_when("2024-Q2"))
