import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.ingest import shape_of
from hdis_shared.base.settings import Settings
from hdis_shared.stores.feeds import FeedBook
from tests.support import publisher_files as files

ROWS = [["Date", "Owner", "Sales"], ["2024-05", "Zoë Quigley", 812345]]
BOOK = files.workbook({"Quigley budget": ROWS})
PRIVATE = {
    "workbook": BOOK,
    "zip": files.zipped({"Quigley.xlsx": BOOK}),
    "text": "\n".join(",".join(map(str, row)) for row in ROWS).encode(),
    "JSON": json.dumps({"Quigley": [{"Sales": 812345}]}).encode(),
}


@pytest.mark.parametrize("kind", PRIVATE)
def test_a_shape_has_our_headings_and_no_name_or_figure(kind):
    shape = shape_of(PRIVATE[kind])
    told = "\n".join(shape.lines)
    assert (shape.kind, "Sales" in told) == (kind, True)
    assert not [secret for secret in ("Quigley", "Zo", "812", "2024") if secret in told]
    assert "Quigley" in "\n".join(shape_of(PRIVATE[kind], published=True).lines)


@given(st.sampled_from([b"", b"PK\x03\x04", b"{", b"<", b"\xff\xfe", BOOK[:-40]]), st.binary(max_size=60))
def test_any_bytes_have_a_shape(start, rest):
    assert shape_of(start + rest).size == len(start + rest)


def test_a_refused_import_keeps_its_shape_and_not_its_name(hdis, tmp_path):
    (path := tmp_path / "Quigley.csv").write_text("Owner,Sales\nQuigley,3\n")
    assert hdis("import", path).code == 2
    [kept] = FeedBook(Settings.from_env()).unreadable_files()
    assert (kept.shape.lines[0], "Quigley" in repr(kept)) == ("line 1: x,Sales", False)
