from datetime import date
from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.forms import common
from hdis_shared.forms.fields import Day, Dollars, Number, Several, Share, Whole, in_dollars
from hdis_shared.forms.merging import Submission
from hdis_shared.forms.reading import fields_of, read_model, show_values


class Home(Frozen):
    price: Annotated[float, common.PRICE]
    down: Annotated[float | Share | None, common.DOWN_PAYMENT] = None
    years: Annotated[int, Whole("Years", least=1, most=40)] = 25
    closing: Annotated[date | None, Day("Closing day")] = None


FIELDS = fields_of(Home)
RENT, STAY = Dollars("Rent", smallest=50, most=20_000), Number("Stay", period="year", most=50)


def test_a_model_is_read_by_its_fields():
    home = read_model(Home, {"Price": "1,2m", "down": "20% down", "years": " ", "closing": "Sept 15, 2026"})
    assert home == Home(price=1_200_000, down=Share(percent=20), closing=date(2026, 9, 15))
    assert Home.model_validate_json(home.model_dump_json()) == home
    assert in_dollars(home.down, 800_000) == 160_000


def test_every_mistake_is_told_at_once():
    with pytest.raises(FieldError) as error:
        read_model(Home, {"down": "20", "years": "2.5", "closng": "x"})
    said = error.value.by_field
    assert "needed" in said["price"]
    assert "write 20%" in said["down"]
    assert "whole" in said["years"]
    assert "'closing'" in said["closng"]


@pytest.mark.parametrize(
    ("each", "typed", "values"),
    [
        (common.RATE, "3,9", (3.9,)),
        (common.RATE, "7,5% 4, 5 and 3.5,4.5", (7.5, 4, 5, 3.5, 4.5)),
        (common.PRICE, "1,2m $ 650 000, 700,000 500k,600k", (1.2e6, 650e3, 700e3, 500e3, 600e3)),
        (common.PRICE, "500000,600000 1.2 million 1 200 000", (500e3, 600e3, 1.2e6, 1.2e6)),
        (common.DOWN_PAYMENT, "20% down 60k", (Share(percent=20), 60e3)),
        (RENT, "900 950 1900,2600", (900, 950, 1900, 2600)),
        (STAY, "3,5,10 18 months", (3, 5, 10, 1.5)),
    ],
)
def test_a_list_reads_each_value_as_it_reads_alone(each, typed, values):
    assert Several("", each=each).read(typed) == values


@pytest.mark.parametrize("typed", ["600 700", "600 700 800"])
def test_digits_that_could_be_one_amount_or_several_are_questioned(typed):
    with pytest.raises(UserError, match="one amount or several"):
        Several("", each=common.PRICE).read(typed)


def test_a_comma_marks_thousands_wherever_there_can_be_thousands():
    assert (Whole("Sales").read("5,000"), common.RATE.read("4,125")) == (5_000, 4.125)


homes = st.builds(
    Home,
    price=st.integers(10**6, 10**11).map(lambda cents: cents / 100),
    down=st.none() | st.integers(1_000, 10**6) | st.builds(Share, percent=st.floats(0.01, 100)),
    years=st.integers(1, 40),
    closing=st.none() | st.dates(date(1990, 1, 1), date(2099, 1, 1)),
)


@given(homes, homes, st.permutations(list(FIELDS)))
def test_two_edits_to_different_fields_both_survive(stored, other, keys):
    seen, wanted = show_values(FIELDS, stored), show_values(FIELDS, other)
    now = dict(seen)
    for key in keys[:2]:
        boxes = dict.fromkeys(FIELDS, "") | seen | {key: wanted.get(key, "")}
        now = show_values(FIELDS, read_model(Home, now | Submission(FIELDS, boxes, seen).onto(now)))
    assert read_model(Home, now) == stored.model_copy(update={key: getattr(other, key) for key in keys[:2]})


def test_two_edits_to_one_field_conflict_unless_they_agree():
    seen, now = {"price": "$650,000"}, {"price": "$600,000"}
    assert Submission(FIELDS, {"price": "650k"}, seen).onto(now) == {}
    assert Submission(FIELDS, {"price": "600k"}, seen).onto(now) == {"price": "600k"}
    with pytest.raises(FieldError, match=r"changed to \$600,000 somewhere else"):
        Submission(FIELDS, {"price": "700k"}, seen).onto(now)
