"""`hdis local` and the Local page."""

import json
import re
from datetime import date

import pytest

from hdis.features.places.action import limits
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.profile import Profile
from hdis_shared.policy.loading import default_policy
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


def test_the_page_opens_on_the_buyers_place_and_links_to_the_others(stored, buyer):
    page = Client().get("/local")
    assert "/local" in menu_paths()
    assert all(price in text_of(page) for price in ("$540,000", "$600,000", "$550,000", "$990,000"))
    assert re.findall(r'href="/local\?[^"]*place=(\w+)', page.text) == ["caledon", "mississauga", "peel", "c01"]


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


def test_a_saved_condo_fee_lowers_the_limit_for_condos_only():
    def limit(kind, **own):
        profile = Profile(income=150_000, mortgage_rate=4, **own)
        return limits(profile, kind, lambda _: None, date(2026, 4, 20), default_policy()).elsewhere

    assert limit("semi", condo_fee=900) == limit("semi")
    assert limit("condo", condo_fee=900) < limit("condo")
