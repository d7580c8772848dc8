import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta

import pytest
from icalendar import Calendar

from hdis.features.property.action import Properties, edits
from hdis.home import Home
from hdis_shared.base.settings import Settings
from hdis_shared.property.state import Finding
from tests.support.memo_cases import pdf_pages
from tests.support.properties import TODAY, Terminal, as_csv, invented_sales, kinds, set_day
from tests.support.stack import write_profile

AWKWARD = '<b>#read("x") ; a,b \\n $1 {0} \x1b[31m\r\nEND:VEVENT'


@pytest.fixture
def run(hdis, monkeypatch):
    set_day(monkeypatch)
    return Terminal(hdis)


@pytest.fixture
def sales(tmp_path):
    (path := tmp_path / "sold.csv").write_text(as_csv(invented_sales(20)))
    return path


def test_a_buyer_can_plan_with_future_dates_and_no_market_data(run):
    review = run("add", "a", price="650k", accepted="2028-02-17", financing_days=3, closing="2028-04-20")
    assert (review["stage"], review["next"]["name"]) == ("offer", "deposit")
    assert (review["deadlines"]["financing"], review["cash_to_close"]) == ("2028-02-23", 141_475)
    assert (review["monthly_cost"], review["money"]["mortgage_rate"], kinds(review)) == (
        None,
        None,
        ["no_status_condition"],
    )
    assert "mortgage_rate" in review["money"]["missing"]
    assert run("show", "a") == review | {"tests": []}


def test_the_checklist_runs_from_readiness_to_moving_in(run, sales, monkeypatch):
    assert run("add", "a", price=650_000)["stage"] == "readiness"
    write_profile(Settings.from_env(), income=200_000, cash=200_000, mortgage_rate=4)
    steps = [
        (lambda: run("done", "a", "preapproval"), "discovery"),
        (lambda: run("set", "a", type="condo", floor_area="900-999") and run("done", "a", "visit"), "investigation"),
        (lambda: run("set", "a", property_tax=3000, condo_fee=0) and run("done", "a", "questions"), "value"),
        (lambda: run("comparables", "a", sales), "financing"),
        (lambda: run("loan", "a", lender="L", rate="prime - 1", prime=5, term_years=5), "offer"),
        (lambda: run("set", "a", accepted=TODAY, financing_days=5, status_days=5, closing="2027-04-15"), "conditions"),
        (lambda: run("done", "a", "deposit", "financing", "status-certificate"), "insurance"),
        (lambda: run("insurance", "a", insurer="I", premium=400) and run("done", "a", "insurance"), "closing"),
    ]
    for step, stage in steps:
        assert step()["stage"] == stage and f"at the stage of {stage}" in run.run("list").out
    set_day(monkeypatch, date(2027, 4, 2))
    late = run("show", "a")
    assert (late["next"]["name"], kinds(late)) == ("requisition", ["overdue"])
    assert next(task for task in late["checklist"] if task["name"] == "closing")["waits_for"] == ["funds"]
    closed = run("done", "a", "closing")
    assert (closed["stage"], closed["open_risks"]) == ("moving in", [])
    assert run("done", "a", "utilities", "locks", "address")["next"] is None
    assert run("done", "a", "closing", "--undo")["stage"] == "closing"
    assert "prime - 1" in run.run("show", "a", "--all").out


def test_bad_input_exits_2_with_the_cause_and_changes_nothing(run, tmp_path, home):
    assert run.run("add", "a", price=650_000, closing="2027-04-18").code == 2
    assert not home.exists()
    before = run("add", "a", price=650_000, accepted="2027-03-01")
    (few := tmp_path / "few.csv").write_text(as_csv(invented_sales(2)))
    for words, flags, cause in [
        (["add", "a"], {"price": 500_000}, "already"),
        (["add", "b"], {}, "--price"),
        (["set", "a"], {"price": 600_000, "closing": "2027-02-26"}, "--closing"),
        (["set", "a"], {"price": ""}, "needed"),
        (["set", "a"], {"place": "Misisauga"}, "Mississauga"),
        (["set", "a"], {"insurer": "Nobody"}, "no quote"),
        (["set", "a"], {}, "Nothing to change"),
        (["show", "aa"], {}, "Did you mean 'a'"),
        (["show", "a"], {"buyer": "nobody"}, "no profile"),
        (["comparables", "a", few], {}, "at least 3"),
        (["comparables", "a", tmp_path / "absent.csv"], {}, "Cannot read"),
        (["loan", "a"], {"lender": "L", "rate": "prime - 1", "term_years": 5}, "prime rate"),
        (["insurance", "a"], {"insurer": "I", "premium": -1}, "--premium"),
        (["inspection", "a"], {"settle": 1}, "no finding"),
        (["done", "a", "closing"], {}, "accepted offer"),
        (["done", "a", "comparables"], {}, "ticks itself"),
        (["offer-sheet", "a"], {}, "comparable sales"),
        (["closing-statement", "a"], {"output": tmp_path / "no/folder.pdf"}, "Cannot write"),
    ]:
        result = run.run(*words, **flags)
        assert (result.code, result.out, cause in result.err) == (2, "", True), result.err
    assert run("list")["properties"] == [before]


def test_typed_sales_gather_until_there_are_enough_and_a_file_added_twice_counts_once(run, sales):
    run("add", "a", price=650_000)
    typed = [run("comparables", "a", date=f"2027-01-0{day}", price="600k") for day in (4, 5, 6)]
    assert [list(review["failed"]) for review in typed] == [["value"], ["value"], []]
    assert typed[-1]["value"]["valuation"]["estimate"] == 600_000
    assert run("comparables", "a", sales)["sales"] == run("comparables", "a", sales)["sales"] == 23
    assert run("comparables", "a", sales, "--replace")["sales"] == 20


def test_a_buyer_sees_and_compares_only_their_own(run):
    for buyer in ("one", "two"):
        write_profile(Settings.from_env(), buyer, mortgage_rate=4)
    for name, buyer, price in (("a", "one", 5e5), ("b", "one", 6e5), ("a", "two", 7e5)):
        run("add", name, buyer=buyer, price=price)
    assert [each["price"] for each in run("compare", buyer="one")["properties"]] == [5e5, 6e5]
    assert run("show", "b")["buyer"] == "one"
    assert run.run("show", "a").code == run.run("compare", "a", "b", buyer="two").code == 2
    assert "$700,000" not in run.run("compare", buyer="one").out + run.run("list", buyer="one").out


def test_a_property_follows_a_renamed_profile_and_outlives_a_faulty_or_deleted_one(run):
    settings = Settings.from_env()
    write_profile(settings, "one", cash=150_000)
    run("add", "a", price=5e5, closing="2027-04-15")
    renamed = (settings.buyers / "one.toml").rename(settings.buyers / "two.toml")
    assert run("show", "a", buyer="two")["money"]["cash_left"]
    for spoil in (lambda: renamed.write_text(renamed.read_text() + "income = [\n"), renamed.unlink):
        spoil()
        review = run("show", "a")
        assert (list(review["failed"]), review["deadlines"]["closing"]) == (["money"], "2027-04-15")
    assert run("remove", "a") == {"removed": "a"}


def test_removing_leaves_no_byte_of_it_even_while_another_connection_is_open(run, sales, home):
    run("add", "kept", price=5e5)
    with closing(sqlite3.connect(home / "properties.sqlite")) as other:
        other.execute("SELECT * FROM properties").fetchall()  # it keeps the write-ahead log in being
        run("add", "77-secret", price=654_321, address="77 Secret Street", notes="secret " * 500)
        run("comparables", "77-secret", sales)
        run("set", "77-secret", address="78 Secret Street")

        def traces():
            held = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file()).lower()
            return [word for word in (b"secret", b"654321", b'floor_area":1') if word in held]

        assert len(traces()) == 3
        run("remove", "77-secret")
        assert traces() == []
    assert [each["id"] for each in run("list")["properties"]] == ["kept"]


def test_writers_at_once_lose_nothing(run):
    token = run("add", "a", price=5e5)["token"]

    def add(number):
        Properties(Home.from_env(), None).change(
            token, edits.add_findings([Finding(what=f"{number}", severity="minor")])
        )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(8)))
    assert len(run("show", "a")["inspection"]["findings"]) == 8


def test_an_address_stays_text_in_the_calendar_and_notes_stay_out_of_it(run):
    review = run(
        "add", "a", price=5e5, address=AWKWARD, notes=AWKWARD, accepted="2027-02-09 18:30", closing="2027-04-15"
    )
    assert "\x1b" not in run.run("show", "a", "--all").out

    def events():
        return {str(e["uid"]): e for e in Calendar.from_ical(run.run("calendar", "a").out).walk("VEVENT")}

    before = events()
    starts = [event["dtstart"].dt.isoformat() for event in before.values()]
    assert (len(starts), starts[0], starts[-1]) == (len(review["deadlines"]), "2027-02-10T23:30:00+00:00", "2027-04-15")
    assert all(event["summary"].endswith(review["details"]["address"]) for event in before.values())
    assert not any("#read" in event["description"] for event in before.values())
    run("set", "a", closing="2027-04-16")
    assert [event["sequence"] - before[uid]["sequence"] for uid, event in events().items()] == [1] * len(before)


def test_each_sheet_is_one_page_at_its_fullest(run, tmp_path):
    profile = {"income": 50_000, "cash": 60_000, "fhsa": 8000, "rrsp": 8000, "first_time_buyer": True}
    write_profile(Settings.from_env(), **profile)
    wide = "WM" * 60
    named = [
        sale.model_copy(update={"address": f"{sale.id}{wide}", "community": wide, "list_price": 6e5})
        for sale in invented_sales(20)
    ]
    (path := tmp_path / "sold.csv").write_text(as_csv(named))
    terms = {"accepted": TODAY, "financing_days": 5, "inspection_days": 5, "closing": "2027-09-29", "asking": 500_000}
    terms |= {"condo_fee": 600, "property_tax": 3000, "tax_paid": 0, "credit": 500, "deposit": 9000, "place": "C01"}
    run("add", "a", price=650_000, address=f'#read("x") {wide[:100]}', **terms)
    run("comparables", "a", path)
    run("loan", "a", lender=wide[:60], rate=4, term_years=5, fees=100, expires="2027-03-01")
    for _ in range(6):
        review = run("inspection", "a", what="WM " * 40, severity="deal_breaker", high=1000)
    for sheet, figure in (("offer-sheet", "$650,000"), ("closing-statement", f"${review['cash_to_bring']:,.2f}")):
        assert run.run(sheet, "a", output=tmp_path / "sheet.pdf").code == 0
        [page] = pdf_pages((tmp_path / "sheet.pdf").read_bytes())
        assert figure in page and '#read("x")' in page


def test_the_sample_has_two_synthetic_properties_apart_from_the_real_ones(run, home):
    listed = run("list", "--sample")
    assert [(each["stage"], each["sample"], each["failed"]) for each in listed["properties"]] == [
        ("conditions", True, {}),
        ("readiness", True, {}),
    ]
    assert listed["properties"][0]["value"]["valuation"]["dated_by"] == "benchmark"
    assert run("list")["properties"] == [] and not home.exists()
    run("remove", "sample-condo", "--sample")
    assert run.run("list", "--sample").out.splitlines()[:2][0].startswith("SYNTHETIC")
    assert [each["id"] for each in run("list", "--sample")["properties"]] == ["sample-townhouse"]


def test_value_works_alone_and_draws_its_waterfall(run, hdis, sales, tmp_path, home):
    words = "value", "--sales", sales, "--floor-area", "900-999", "--asking", "700k"
    found = json.loads(hdis(*words, "--chart", tmp_path / "value.svg", "--json").out)
    assert found["low"] < found["offer"]["opening"] < found["estimate"] < found["offer"]["walk_away"] < found["high"]
    assert (len(found["comparables"]), found["dated_by"]) == (12, "table")
    assert f"${found['estimate']:,.0f}" in (tmp_path / "value.svg").read_text()
    assert "tested on GTA sales of 2020" in " ".join(hdis(*words).out.split())
    assert hdis(*words, "--as-of", "2020-01-01").code == 2 and not home.exists()


def test_learning_keeps_a_history_and_never_sees_the_sales_that_are_scored(run, hdis, sales, tmp_path):
    (many := tmp_path / "many.csv").write_text(as_csv(invented_sales(300, noise=0.01)))
    start = TODAY - timedelta(days=60)

    def value(*flags):
        return json.loads(hdis("value", "--sales", many, *flags, "--json").out)

    usual = value("--test-from", start)
    assert {"count", "median_error", "coverage", "price_per_square_foot"} <= usual.keys()
    learned = value("--learn")
    assert learned["kept"] and value()["likeness"] == learned["weights"]
    assert value("--test-from", start) == usual
    assert value("--test-from", start, "--learn")["lesson"]["through"] < str(start)
    weights = value()["likeness"]
    assert hdis("value", "--sales", sales, "--learn").code == 2 and value()["likeness"] == weights
    assert hdis("value", "--sales", many, "--learn").out.count("Fitted on") == 3


def test_a_property_added_before_any_profile_is_the_first_buyers(run, hdis):
    run("add", "elm", price="650k")
    assert hdis("init", "--buyer", "me", "--cash", "200k").code == 0
    [elm] = run("list")["properties"]
    assert elm["money"]["cash_left"] is not None
    assert hdis("init", "--buyer", "you", "--cash", "100k").code == 0
    assert [len(run("list", buyer=buyer)["properties"]) for buyer in ("me", "you")] == [1, 0]
