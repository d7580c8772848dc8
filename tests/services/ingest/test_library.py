import io
import json
from datetime import date

import pytest
from openpyxl import Workbook

from hdis_services.ingest import export, library_coverage
from hdis_services.ingest.sample_library import synthetic_library
from hdis_services.ingest.step import all_freshness
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.library import COUNTRIES, country_name
from hdis_shared.policy.loading import default_policy
from tests.support import publisher_files as files
from tests.support.importing import TODAY, Home

PRICES = files.house_prices(date(2023, 1, 1), date(2005, 1, 1))
NEXT = files.house_prices(date(2023, 7, 1), date(2005, 1, 1), scale=0.5)  # with a new base year


@pytest.fixture
def store(tmp_path):
    return Home(tmp_path)


def known(store, day=TODAY):
    histories = Dataset(store.store.observations()).library(day).histories
    return [(history.country, history.first, list(history.prices)) for history in histories]


def as_workbook(text):
    book, saved = Workbook(), io.BytesIO()
    for line in text.decode().splitlines():
        book.active.append([float(cell) if cell.replace(".", "").isdecimal() else cell for cell in line.split(",")])
    book.save(saved)
    return saved.getvalue()


def reordered(text):
    return b"\n".join(b",".join(reversed(line.split(b","))) for line in text.splitlines())


@pytest.mark.parametrize(
    "data",
    [
        files.bis_bulk(PRICES),
        as_workbook(files.bis_bulk(PRICES)),
        files.bis_bulk(PRICES).replace(b",", b";").replace(b".", b","),
        files.bis_bulk(PRICES).lower(),
        reordered(files.bis_reply(PRICES)),
        files.bis_reply(PRICES).replace(b"REF_AREA", b"REF_AREA:Reference area").replace(b",CA,", b",CA: Canada,"),
        files.bis_reply(PRICES) + b"Q,CA,R,628,2023-Q2,,M,F\nQ,XM,R,628,2023-Q1,99,A,F\n",
    ],
    ids=["bulk", "xlsx", "french", "lower case", "any order", "labelled", "blank and aggregate"],
)
def test_every_form_reads_as_the_reply_does(tmp_path, store, data):
    plain = Home(tmp_path)
    assert plain.add(files.bis_reply(PRICES)).added == store.add(data).added == len(PRICES)
    assert known(store) == known(plain)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (files.bis_reply(PRICES)[:-8], "cut off"),
        (files.bis_bulk(PRICES)[:2000], "cut off"),
        (files.bis_reply(PRICES).replace(b",R,", b",N,"), "no real price index"),
        (files.bis_reply(PRICES).replace(b"2010-Q1", b"2010"), "is not a quarter"),
        (files.bis_reply(PRICES).replace(b",SE,", b",S.E,", 1), "not a country's code"),
        (files.bis_reply(PRICES | {("SE", date(2010, 1, 1)): -3}), "cannot be -3"),
        (files.bis_reply(PRICES | {("SE", date(2010, 1, 1)): 900}), "too far from"),
    ],
    ids=["reply cut", "bulk cut", "nominal", "yearly", "country", "negative", "slip"],
)
def test_a_bad_file_is_refused_whole(store, data, reason):
    assert reason in store.add(data).error
    assert store.store.size() == 0


def test_a_quarter_is_known_six_months_after_it_ends(store):
    store.add(files.bis_reply(PRICES))
    dataset = Dataset(store.store.observations())
    assert [dataset.library(date(2015, 9, day)).through for day in (29, 30)] == ["2014-Q4", "2015-Q1"]
    assert dataset.library(date(2015, 7, 1)) is dataset.library(date(2015, 9, 29))


def test_editions_are_never_mixed_and_undo_brings_back_the_last(store):
    store.add(files.bis_reply(PRICES))
    before = known(store)
    assert store.add(files.bis_bulk(PRICES)).added == 0
    assert store.add(files.bis_reply(NEXT)).added == len(NEXT)
    assert known(store, date(2023, 12, 30)) == before
    assert known(store)[0][2] == [value for (country, _), value in NEXT.items() if country == "CA"]
    assert known(store, date(2023, 12, 31))[0][2] == known(store)[0][2][:-1]  # due, and only the later one has it
    store.undo()
    assert known(store) == before


def test_a_few_quarters_may_only_extend_their_own_edition(store):
    store.add(files.bis_reply(PRICES))
    assert "cannot be mixed" in store.add(files.bis_reply({k: v for k, v in NEXT.items() if k[1].year > 2021})).error
    assert store.add(files.bis_reply(files.house_prices(date(2023, 7, 1), date(2022, 1, 1)))).added == 6


def test_a_missing_quarter_is_never_bridged(store):
    store.add(files.bis_reply({key: value for key, value in PRICES.items() if key != ("CA", date(2010, 1, 1))}))
    assert [(first // 12, len(prices)) for name, first, prices in known(store) if name == "CA"] == [
        (2005, 20),
        (2010, 52),
    ]


@pytest.mark.parametrize("records", [export.newest, export.everything])
def test_an_export_imports_again(tmp_path, store, records):
    store.add(files.bis_reply(PRICES))
    store.add(files.bis_reply(NEXT))
    out, copy = io.StringIO(), Home(tmp_path)
    export.write_csv(records(store.store.observations()), out)
    assert copy.add(out.getvalue()).error is None
    assert known(copy) == known(store)


def test_a_late_library_only_gets_older(store):
    store.add(files.bis_reply(PRICES))
    dataset, day = Dataset(store.store.observations()), date(2030, 1, 1)
    state = library_coverage(dataset, day, default_policy()).freshness
    assert (state.due, state.band, state.needed) == (date(2023, 12, 31), "late", False)
    assert all_freshness(dataset, day, default_policy()) == [state]


def test_synthetic_markets_are_named_so_and_give_way_to_real_ones(store):
    made_up = synthetic_library(TODAY)
    assert all(country_name(row.area).startswith("Synthetic market ") for row in made_up)
    assert Dataset(made_up).library(TODAY).synthetic
    store.add(files.bis_reply(PRICES))
    library = Dataset([*made_up, *store.store.observations()]).library(TODAY)
    assert [history.country for history in library.histories] == ["CA", "SE", "US"]


def test_the_real_bulk_file(hdis, real_data):
    assert hdis("import", real_data / "publishers" / "bis").code == 0
    library = json.loads(hdis("status", "--json").out)["library"]
    assert (library["countries"], library["first"], library["last"]) == (len(COUNTRIES), "1970-Q1", "2023-Q3")
    assert library["values"] - 32 * library["countries"] == 4337  # each has three years before it and five after
