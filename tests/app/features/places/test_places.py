"""`hdis local` and Where to look."""

import json
import re
from datetime import date

import pytest

from hdis.features.places import tiles
from hdis.features.places.shortlist import compare
from hdis.home import Home
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.files import load_buyer
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.places import PLACES
from tests.support.web_home import Client, menu_paths, text_of

HEADER = "date,city,home type,sales,new_listings,active_listings,median_price,average_price,dom,sale_to_list_pct\n"
MONTHS = [f"{year}-{month:02}" for year in (2023, 2024) for month in (3, 4, 5)]
# Monthly sales, homes for sale, the median in 2023 and in 2024, days on market, and sale-to-list.
CONDOS = {
    "Mississauga": (100, 900, 600_000, 540_000, 50, 95),
    "Peel": (150, 600, 580_000, 550_000, 30, 98),
    "C01": (300, 300, 900_000, 990_000, 10, 108),
    "Caledon": (2, 20, 400_000, 480_000, 50, 95),
}


@pytest.fixture
def stored(hdis, tmp_path):
    rows = [
        f"{month},{place},condo,{sales},{2 * sales},{active},{price},{price + 5000},{days},{ratio}\n"
        for place, (sales, active, before, after, days, ratio) in CONDOS.items()
        for month in MONTHS
        for price in [before if month < "2024" else after]
    ]
    (tmp_path / "local.csv").write_text(HEADER + "".join(rows))
    assert hdis("import", tmp_path / "local.csv").code == 0


@pytest.fixture
def buyer(home):
    (home / "buyers").mkdir(parents=True, exist_ok=True)
    (home / "buyers/default.toml").write_text(
        'place = "Mississauga"\nhome_type = "condo"\nincome = 150000\ncash = 150000\nmortgage_rate = 4.5\n'
    )


def local(hdis, *args):
    code, out, err = hdis("local", *args, "--json")
    assert code == 0, err
    return json.loads(out)


def listed(page):
    return re.findall(r'<li><a href="/local\?[^"]*place=(\w+)', page.text)


def test_a_place_has_every_stored_month_its_region_and_last_year(hdis, stored):
    report = local(hdis, "mississauga", "--type", "condo")
    assert [month["month"] for month in report["months"]] == MONTHS
    assert report["months"][-1] == {
        "month": "2024-05",
        "sales": 100,
        "new_listings": 200,
        "active_listings": 900,
        "median_price": 540_000,
        "average_price": 545_000,
        "days_on_market": 50,
        "sale_to_list_pct": 95,
    }
    assert [report[part]["price"] for part in ("recent", "year_ago", "region")] == [540_000, 600_000, 550_000]
    assert (report["recent"]["price_change"], report["control"]) == (-0.1, "buyer_leverage")
    text = hdis("local", "mississauga", "--type", "condo").out
    assert all(price in text for price in ("$540,000", "$600,000", "$550,000"))


def test_a_thin_sample_shows_no_trend_and_no_upper_hand(hdis, stored):
    report = local(hdis, "Caledon", "--type", "condo")
    assert (report["recent"]["thin"], report["recent"]["price_change"], report["control"]) == (True, None, None)
    assert "20%" not in hdis("local", "Caledon", "--type", "condo").out
    assert "<figure" not in Client().get("/local?place=Caledon&type=condo").text


def test_an_earlier_day_sees_only_what_was_out(hdis, stored):
    report = local(hdis, "C01", "--type", "condo", "--as-of", "2024-05-20")
    assert (report["months"][-1]["month"], report["recent"]["sales"]) == ("2024-04", 600)


def test_all_places_come_cheapest_first_with_what_the_buyer_can_afford(hdis, stored, buyer):
    rows = [(row["recent"]["place"], row["affordable"], row["control"]) for row in local(hdis)["places"]]
    assert [row[:2] for row in rows] == [("caledon", True), ("mississauga", True), ("peel", True), ("c01", False)]
    assert (rows[1][2], rows[3][2]) == ("buyer_leverage", "seller_control")


@pytest.mark.parametrize(
    ("args", "hint"),
    [(["Missisauga"], "Mississauga"), (["Ajax", "--type", "detatched"], "detached"), (["Ajax"], "hdis import")],
)
def test_a_slip_or_an_empty_home_gets_a_hint_and_creates_nothing(hdis, home, args, hint):
    code, out, err = hdis("local", *args)
    assert (bool(code), out, hint in err, home.exists()) == (True, "", True, False)


def test_the_sample_is_marked_and_a_neighbourhood_gives_its_district(hdis):
    report = local(hdis, "Leaside", "--sample")
    assert (report["place"], report["sample"]) == ("c11", True)
    assert "SAMPLE" in hdis("local", "Leaside", "--sample").out
    page = Client(Settings.from_env(sample=True)).get("/local?place=Mississauga&type=condo")
    assert (page.text.count("<figure"), "synthetic" in text_of(page)) == (3, True)


def test_the_page_opens_on_the_shortlist_and_a_tap_tries_a_place(stored, buyer):
    web = Client()
    assert "/local" in menu_paths()
    assert listed(web.get("/local")) == ["mississauga", "c01", "caledon"]
    assert all(price in web.text("/local", place="mississauga") for price in ("$540,000", "$600,000", "$550,000"))


def test_the_api_gives_the_commands_json(hdis, stored, buyer):
    web = Client()
    assert web.get("/api/local?place=C01&type=condo").json() == local(hdis, "C01")
    assert web.get("/api/places?type=condo").json() == local(hdis)


def test_the_page_keeps_a_slip_and_suggests_the_nearest(stored):
    page = Client().get("/local", params={"place": "<b>Missisauga"})
    assert (page.status_code, "<b>Miss" in page.text, "'Mississauga'" in text_of(page)) == (422, False, True)


def test_the_page_follows_an_undo(hdis, stored, buyer):
    web = Client()
    assert "$540,000" in web.text("/local")
    assert hdis("undo").code == 0
    page = web.get("/local")
    assert (page.status_code, "$540,000" in page.text) == (200, False)


def test_a_saved_condo_fee_is_charged_to_condos_only():
    def table(kind, **own):
        profile = Profile(income=150_000, cash=300_000, living_costs=3_000, **own)
        return compare(Home.from_env(sample=True), profile, kind, 4, date(2025, 4, 20))

    assert table("semi", condo_fee=900) == table("semi")
    dear, usual = table("condo", condo_fee=900), table("condo")
    assert dear.limits.elsewhere < usual.limits.elsewhere
    assert dear.ranked[0].monthly_cost == pytest.approx(usual.ranked[0].monthly_cost + 300)


def test_the_shortlist_names_its_limit_and_can_be_filtered(hdis, stored, buyer):
    web = Client()
    assert local(hdis)["shortlist"] == ["mississauga", "c01", "caledon"]
    assert all("The lender's limit is" in text for text in (web.text("/local"), hdis("local").out))
    for flags, query, places in (
        (["--in", "Peel"], {"region": "peel"}, ["mississauga", "caledon"]),
        (["--within-reach"], {"within_reach": "yes"}, ["mississauga", "caledon"]),
        (["--upper-hand"], {"upper_hand": "yes"}, ["mississauga"]),
        (["--in", "Scarborough"], {"region": "scarborough"}, []),
    ):
        assert local(hdis, *flags)["shortlist"] == listed(web.get("/local", params=query)) == places


def test_the_shortlist_has_the_figures_of_cost(hdis, tmp_path):
    (file := tmp_path / "me.toml").write_text(
        'place = "Oakville"\nhome_type = "condo"\nincome = 150000\ncash = 120000\nliving_costs = 4000\n'
    )
    flags = ("--sample", "--profile", file)
    table = local(hdis, *flags)
    rows = {row["recent"]["place"]: row for row in table["places"]}
    for place in ("oakville", "c01"):
        cost = json.loads(hdis("cost", *flags, "--place", place, "--json").out)
        assert (rows[place]["recent"]["price"], rows[place]["monthly_cost"]) == (cost["price"], cost["monthly_cost"])
    most = table["comfortable"]["elsewhere"]
    said = " ".join(hdis("cost", *flags, "--price", "300k").out.split())
    assert most < table["limits"]["elsewhere"] and f"comfortable price is ${most:,.0f}" in said
    assert rows["oakville"]["room"] == most - rows["oakville"]["recent"]["price"]


@pytest.mark.parametrize("keep", [{}, {"keep_price": "yes"}])
def test_a_place_is_made_theirs_and_what_went_is_named(home, stored, buyer, keep):
    file = home / "buyers/default.toml"
    file.write_text(file.read_text() + "price = 500000\ncondo_fee = 700\nin_toronto = false\n# a note\n")
    web = Client()
    assert "Make this my place" in web.text("/local", place="C01")
    said = text_of(web.post("/local", data={"place": "c01", "type": "semi", **keep}))
    saved = load_buyer(file).profile
    assert (saved.place, saved.home_type, saved.condo_fee, saved.pays_toronto_tax) == ("c01", "semi", None, True)
    assert (saved.price, saved.income) == (500_000 if keep else None, 150_000)
    assert "$700" in said and ("$500,000" in said) != bool(keep) and "# a note" in file.read_text()


def test_the_map_has_each_municipality_and_district_once():
    drawn = [tile.place.id for tile in (*tiles.REGION, *tiles.CITY) if tile.place]
    assert sorted(drawn) == sorted(["toronto", *(place.id for place in PLACES.values() if not place.children)])
