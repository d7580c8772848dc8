"""Whatever is printed for a value reads back as that value, for every field that the product declares."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis.features.cost.fields import AXES, COST_OPTIONS, LOAN
from hdis_shared.base.toml_file import parse_toml
from hdis_shared.buyers.editing import with_changes
from hdis_shared.buyers.keys import KEYS
from hdis_shared.data.places import PLACES
from hdis_shared.forms import fields
from hdis_shared.forms.common import PlaceName
from hdis_shared.mortgage.quote_parsing import QUOTE_FIELDS, parse_quote, show_quote

DECLARED = {
    f"{form}-{key}": field
    for form, known in {
        "profile": KEYS,
        "cost": COST_OPTIONS,
        "loan": LOAN,
        "whatif": AXES,
        "quote": QUOTE_FIELDS,
    }.items()
    for key, field in known.items()
    if (form, key) not in {("quote", "rate"), ("quote", "penalty"), ("whatif", "temperament")}
}


def numbers(field, places):
    steps = st.integers(round(field.least * 10**places), round(field.most * 10**places))
    return steps.map(lambda step: step / 10**places).filter(lambda n: not 0 < abs(n) < field.smallest)


def values(field):
    match field:
        case fields.Several():
            return st.lists(values(field.each), min_size=1, max_size=4).map(tuple)
        case fields.DollarsOrShare():
            percents = numbers(fields.Percent("", most=field.most_percent), 3)
            return numbers(field, 2) | st.builds(fields.Share, percent=percents)
        case fields.Number():
            return numbers(field, {fields.Whole: 0, fields.Dollars: 2}.get(type(field), 3))
        case fields.Choice() | PlaceName():
            return st.sampled_from(list(getattr(field, "choices", PLACES)))
        case fields.Day():
            return st.dates(date(1990, 1, 1), date(2099, 12, 31))
        case fields.YesNo():
            return st.booleans()
    return st.text(min_size=1, max_size=20).map(field.read).filter(bool)


@pytest.mark.parametrize("name", DECLARED)
@settings(max_examples=15, derandomize=True)
@given(st.data())
def test_a_value_reads_back_from_its_box_and_from_its_file(name, data):
    field = DECLARED[name]
    value = data.draw(values(field))
    assert field.read(field.show(value)) == value
    if name.startswith("profile"):
        assert field.read(parse_toml(with_changes("", {"key": value}).encode(), "file")["key"]) == value


@given(
    st.sampled_from(["4,19%", "prime", "prime - 0.9", "P+0.125"]),
    st.sampled_from(["7 months", "5"]),
    st.sampled_from(["", "$2", "1.5%", "2k"]),
    st.sampled_from(["", "3 months", "2.75%", "$4,000.50", "open"]),
)
def test_a_quote_reads_back(rate, term, cash_back, penalty):
    quote = parse_quote({"lender": "A", "rate": rate, "term_years": term, "cash_back": cash_back, "penalty": penalty})
    assert parse_quote(show_quote(quote)) == quote
