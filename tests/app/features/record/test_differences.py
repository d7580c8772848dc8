from hypothesis import given
from hypothesis import strategies as st

from hdis.features.record.differences import describe, differences
from hdis.terminal.layout import columns, paragraph

values = st.recursive(
    st.integers(0, 2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)


def test_names_each_leaf_that_differs():
    found = differences({"a": {"b": [1, 2], "c": 3}, "d": 4}, {"a": {"b": [1, 5, 6], "c": 3}, "e": 7})
    assert list(describe(list(found))) == [
        "a.b[1]: 2 became 5",
        "a.b[2]: null became 6",
        "d: 4 became null",
        "e: null became 7",
    ]


@given(values, values)
def test_there_is_a_difference_exactly_when_values_differ(a, b):
    assert bool(list(differences(a, b))) == (a != b)


def test_a_long_list_is_cut_and_says_so():
    assert list(describe(list(differences([0] * 20, [1] * 20))))[-1] == "and 12 more (--json lists them)"


@given(st.text())
def test_no_text_can_drive_the_terminal(text):
    text += "\x1b[2J\r"
    [line] = columns([[text, "x"]], "<>")
    assert not {"\x1b", "\r", "\n"} & set(line)
    assert not {"\x1b", "\r"} & set(paragraph(text))
