import csv
import io
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from hdis.features.property.action import Properties
from hdis.home import Home
from tests.support.web_home import AWKWARD_NAMES, text_of

NAMES = [*AWKWARD_NAMES, "=1+1", "@home", "-x", "'=quoted", "007", 'Zoë "Z", Côté', "李明"]


@pytest.fixture
def load(hdis, tmp_path):
    def run(text):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        return hdis("buyers", "import", tmp_path / "in.csv", "--json")

    return run


def profiles():
    return {file.label: file.profile for file in Home.from_env().roster() if file.path.exists()}


def files(home):
    return {path.name: path.read_bytes() for path in (home / "buyers").iterdir()}


def test_rows_are_read_by_the_profiles_fields_and_names_reach_no_id(empty, load):
    table = "Client;Household income, a year;Down payment;place\nMarguerite;140k;20%;Leaside\nBo;$90,000;;\n"
    added = json.loads(load(table).out)["added"]
    assert [each[:6] for each in added] == ["buyer-"] * 2 and sorted(added) == Home.from_env().buyer_ids()
    assert (profiles()["Marguerite"].down_payment_pct, profiles()["Bo"].income) == (20, 90_000)
    assert json.loads(load(table).out)["unchanged"] == added
    assert json.loads(load("name,income,rent\nMarguerite,,2400\n").out)["changed"] == added[:1]
    changed = profiles()["Marguerite"]
    assert (changed.income, changed.rent, changed.down_payment_pct) == (None, 2400, 20)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_round_trip_changes_nothing_and_text_stays_text(empty, hdis, home, tmp_path, kind):
    for n, name in enumerate(NAMES):
        values = {"incomes": [90_000, 70_500.5], "down_payment": "20%", "rent_growth_pct": -2, "move_by": "2027-03-15"}
        empty.profile(f"b{n}", name=name, price=650_000, first_time_share="50%", place="Leaside", rent=0, **values)
    empty.profile("faulty", name="Faulty", income="=2*111")
    Home.from_env().enrol()
    before, known, table = files(home), profiles(), tmp_path / f"buyers.{kind}"
    assert (hdis("buyers", "export", table).code, hdis("buyers", "export", table).code) == (0, 2)
    if kind == "csv":
        cells = [cell for row in csv.reader(io.StringIO(table.read_text("utf-8-sig"))) for cell in row]
        assert {cell for cell in cells if cell.startswith(("=", "@", "+", "-"))} == {"-2%"}
    else:
        assert "f" not in {cell.data_type for row in openpyxl.load_workbook(table).active for cell in row}
    assert (hdis("buyers", "import", table).code, files(home)) == (0, before)

    (home / "buyers" / "faulty.toml").unlink()
    hdis("buyers", "export", table, "--force")
    shutil.rmtree(home)
    assert hdis("buyers", "import", table).code == 0
    assert profiles() == {name: profile for name, profile in known.items() if name != "faulty"}


def test_a_percent_cell_is_a_share(empty, hdis, tmp_path):
    book = openpyxl.Workbook()
    for row in (["name", "down_payment", "first_time_share", "first_time_buyer"], ["Ann", 0.2, 0.5, True]):
        book.active.append(row)
    book.active["B2"].number_format = book.active["C2"].number_format = "0%"
    book.save(tmp_path / "in.xlsx")
    assert hdis("buyers", "import", tmp_path / "in.xlsx").code == 0
    assert (profiles()["Ann"].down_payment_pct, profiles()["Ann"].first_time_share) == (20, 0.5)


def test_every_mistake_is_told_by_row_and_nothing_is_imported(empty, load, home, web):
    empty.profile("ann", name="Ann")
    Home.from_env().enrol()
    before = files(home)
    table = "id,name,income\n,Good,90k\n,Poor,222\n\nnew,ann,\n,,90k\n,good,\n../up,Up,\n,Comma,90,000\n"
    refused = load(table)
    rows = [line.partition("row ")[2].partition(":")[0] for line in refused.err.splitlines()[:-1]]
    assert (refused.code, rows, files(home)) == (2, ["3", "5", "6", "7", "8", "9"], before)
    page = web.post("/buyers/import", files={"file": ("mine.csv", table.encode())})
    assert (page.status_code, "mine.csv, row 3: income" in text_of(page)) == (422, True)
    assert "1 added" in text_of(web.post("/buyers/import", files={"file": ("mine.csv", b"name\nBo")}))
    assert web.get("/buyers/export?kind=csv").text.count("\n") == 3


@pytest.mark.parametrize(
    ("table", "why"),
    [
        ("name,incme\nAnn,90k", "Did you mean 'income'"),
        ("income\n90k", "no column headed name"),
        ("name,rent,Rent\nAnn,,", "two columns"),
        ("name,cash\nAnn,90k\nTotal,90k", "row 3: 'Total' looks like a sum"),
        ("name\n", "no buyers"),
        ("name\n" + "a\n" * 5001, "limit is 5,000"),
    ],
    ids=range(6),
)
def test_a_table_that_cannot_be_used_is_refused(load, table, why):
    refused = load(table)
    assert (refused.code, why in refused.err) == (2, True)


def test_an_import_that_is_cut_off_is_finished_by_the_next_command(empty, load, hdis, monkeypatch):
    replace = Path.replace

    def stop_at_the_second(path, target):
        if path.parent == empty.settings.arriving_buyers and list(empty.settings.buyers.glob("*.toml")):
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stop_at_the_second)
        assert load("name\nAnn\nBo\nCy").code == 130
    assert len(json.loads(hdis("buyers", "export", "--json").out)) == 3


def test_an_imported_buyer_takes_over_nothing_from_the_owner_who_has_no_profile(empty, load):
    Properties(Home.from_env(), "default").add("Elm Street", {"price": "650k"})
    load("name\nAnn")
    assert [(file.label, file.id == "default") for file in Home.from_env().roster()] == [("You", True), ("Ann", False)]
