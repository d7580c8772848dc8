"""No save drops, undoes or freezes anything in silence."""

import re
from datetime import date
from html import unescape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hdis.features.property.action import Properties, edits
from hdis.home import Home
from hdis_services.journey import parse_details, show_details
from hdis_services.journey.words.fields import DETAILS, NAMED
from hdis_shared.forms.merging import Submission
from tests.support.properties import Terminal, as_csv, invented_sales, set_day
from tests.support.web_home import Client, WebHome, text_of

TYPED = {
    "price": st.integers(400_000, 2_000_000),
    "deposit": st.sampled_from(["5%", "2.5%", "30k", "$25,000.50", ""]),
    "down_payment": st.sampled_from(["20%", "35% down", "150k", ""]),
    "accepted": st.sampled_from(["2027-02-10", "Feb 9, 2027, 6:30 pm", "2027-02-08T00:00", ""]),
    "closing": st.sampled_from(["Sept 15, 2027", "2027-04-15", ""]),
    "financing_days": st.integers(0, 10),
    "place": st.sampled_from(["Leaside", "Etobicoke", "C01", "Mississauga", ""]),
    "home_type": st.sampled_from(["condo", "semi", ""]),
    "floor_area": st.sampled_from(["700-799", "1,250", "70 m2", ""]),
    "bedrooms": st.sampled_from(["2+1", "3", "studio", ""]),
    "condo_fee": st.sampled_from(["612.34", "7,000 a year", "0", ""]),
    "notes": st.text(max_size=30),
}
EVERYTHING = st.fixed_dictionaries({key: values.map(str) for key, values in TYPED.items()})


@pytest.fixture
def run(hdis, monkeypatch):
    set_day(monkeypatch)
    return Terminal(hdis)


@given(EVERYTHING)
def test_whatever_a_box_shows_reads_back_as_the_same(typed):
    details = parse_details(typed)
    assert parse_details(show_details(details)) == details


@settings(max_examples=20, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(start=EVERYTHING, edited=EVERYTHING, keys=st.permutations(list(TYPED)))
def test_two_edits_to_different_fields_both_survive(run, start, edited, keys):
    properties = Properties(Home.from_env(), None)
    opened = properties.add("a", start)
    seen, changes = show_details(opened.details), {key: edited[key] for key in keys[:2]}
    for key, text in changes.items():  # both forms were opened before either was saved
        boxes = dict.fromkeys(DETAILS, "") | seen | {key: text}
        saved = properties.change(opened.token, edits.set_details(Submission(NAMED, boxes, seen)))
    properties.remove(opened.token)
    assert saved.review.details == parse_details(start | changes)


def boxes(response):
    found = re.findall(r'<input[^>]* name="(form|details-[\w-]+)" value="([^"]*)"', response.text)
    return {name: unescape(value) for name, value in found}


def test_a_details_form_left_open_undoes_nothing_and_a_true_conflict_is_told(run, monkeypatch):
    WebHome(monkeypatch).today = date(2027, 2, 10)
    path, client = (
        f"/properties/{run('add', 'a', price='650k', accepted='2027-02-10 18:00')['token']}/details",
        Client(),
    )
    left_open = boxes(client.get(path))
    run("set", "a", price="630k", financing_days=5)
    client.post(path, data=left_open | {"details-deposit": "5%", "details-bedrooms": "2+1", "details-name": "Elm"})
    details = run("show", "Elm")["details"]
    assert [details[key] for key in ("price", "financing_days", "deposit", "bedrooms")] == [630_000, 5, 31_500, 2.5]
    refused = client.post(path, data=left_open | {"details-price": "640k"})
    assert refused.status_code == 422 and "changed to $630,000 somewhere else" in text_of(refused)
    client.post(path, data=boxes(refused))
    assert run("show", "Elm")["details"] == details | {"price": 640_000, "deposit": 32_000}


def test_a_share_follows_the_price_until_it_is_paid(run):
    run("add", "a", price="650k", down="20%", deposit="5%", accepted="2027-02-09")
    raised = run("set", "a", price="800k")
    assert (raised["money"]["statement"]["down_payment"], raised["money"]["insurance_premium"]) == (160_000, 0)
    run("done", "a", "deposit")
    cut = run("set", "a", price="780k")["details"]
    assert (cut["down_payment"], cut["deposit"]) == (156_000, 40_000)


@pytest.mark.parametrize(("fee", "code"), [("7,200", 0), ("60,000", 2), ("1.2 thousand", 0)])
def test_a_field_has_the_same_limits_as_in_a_profile(run, hdis, fee, code):
    assert run.run("add", "a", price="1.2 million", condo_fee=fee).code == hdis("init", "--condo-fee", fee).code == code


def test_a_changed_condition_replaces_its_copied_date_and_says_so(run):
    run("add", "a", price="650k", accepted="2027-02-10", financing_days=3, financing_due="2027-02-16 18:00")
    assert "still Tuesday 16 February" in " ".join(run.run("set", "a", accepted="2027-02-09").out.split())
    assert "gave way" in " ".join(run.run("set", "a", financing_days=10).out.split())
    assert run("show", "a")["deadlines"]["financing"] == "2027-02-24"


def test_the_lawyers_money_is_next_before_closing(run):
    run("add", "a", price="650k", accepted="2027-02-10", closing="2027-02-16")
    review = run("done", "a", "deposit", "requisition", "insurance")
    assert (review["next"]["name"], review["deadlines"]["funds"]) == ("funds", "2027-02-12")


def test_a_property_can_be_renamed_but_not_to_anothers_name(run):
    token = run("add", "a", price="650k")["token"]
    run("add", "b", price="650k")
    assert run.run("rename", "a", "b").code == run.run("rename", "a", " ").code == 2
    assert run("rename", "a", "Elm")["token"] == run("show", "Elm")["token"] == token


def test_a_finding_keeps_its_number_and_a_removal_can_be_undone(run):
    def left(review):
        return [(each["number"], each["what"]) for each in review["inspection"]["findings"]]

    run("add", "a", price="650k")
    for what in "xyz":
        run("inspection", "a", what=what, severity="minor")
    run("inspection", "a", drop=1)
    assert run.run("inspection", "a", drop=1).code == 2
    run("inspection", "a", drop=3)
    assert left(run("inspection", "a", what="w", severity="minor")) == [(2, "y"), (4, "w")]
    assert left(run("undo", "a") and run("undo", "a")) == [(1, "x"), (2, "y"), (3, "z"), (4, "w")]
    assert run.run("undo", "a").code == 2


def test_a_page_left_open_removes_the_sale_that_it_showed_and_can_put_it_back(run, monkeypatch, tmp_path):
    WebHome(monkeypatch).today = date(2027, 2, 10)
    (sold := tmp_path / "sold.csv").write_text(as_csv(invented_sales(6)))
    path, client = f"/properties/{run('add', 'a', price='650k')['token']}/value", Client()
    run("comparables", "a", sold)

    def keys(response):
        return re.findall(r'name="drop_sale-key" value="(\w+)"', response.text)

    shown = keys(client.get(path))
    for key in (shown[0], shown[0], shown[1]):
        response = client.post(path, data={"form": "drop_sale", "drop_sale-key": key})
    assert keys(response) == shown[2:]
    latest = re.findall(r'name="put_back-number" value="(\d+)"', response.text)[0]
    assert set(keys(client.post(path, data={"form": "put_back", "put_back-number": latest}))) == set(shown[1:])


@pytest.mark.parametrize("count", [6, edits.MOST_SALES_PUT_BACK + 1])
def test_replaced_sales_can_be_put_back_or_are_said_to_have_gone(run, tmp_path, count):
    (sold := tmp_path / "sold.csv").write_text(as_csv(invented_sales(count)))
    run("add", "a", price="650k")
    run("comparables", "a", sold)
    said = " ".join(run.run("comparables", "a", "--replace", price="600k", date="2027-01-15").out.split())
    assert f"Removed {count} sales." in said and ("too many to put back" in said) is (count > 6)
    run.run("undo", "a")
    assert run("show", "a")["sales"] == (7 if count == 6 else 1)


def test_a_sale_that_a_fuller_row_replaces_has_not_gone():
    old = invented_sales(3)
    assert edits.sales_gone(old, [old[0], old[1].model_copy(update={"list_price": 1e6})]) == [old[2]]
