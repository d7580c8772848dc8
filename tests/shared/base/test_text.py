import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.base.text import decode

FRAMES = st.sampled_from(
    ['name = "{}"\n', "date,address,price\n" + "2024-01-02,1 Main St,5\n" * 300 + "2024-01-03,{},1"]
)


@given(FRAMES, st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=4))
def test_unicode_comes_back_whatever_the_name(frame, name):
    text = frame.format(name)
    assert {decode(text.encode(encoding)) for encoding in ("utf-8", "utf-8-sig", "utf-16")} == {text}


@pytest.mark.parametrize("name", ["é", "Côté", "d\u2019Été \u2013 Ñ", "1\xa0500 €"])
def test_a_short_windows_file_needs_no_mark(name):
    assert decode(f'name = "{name}"\n'.encode("cp1252")) == f'name = "{name}"\n'


def test_what_is_not_text_gives_a_nul():
    assert "\0" in decode(random.Random(1).randbytes(5000))
