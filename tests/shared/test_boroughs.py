"""Etobicoke, North York and Scarborough, added up from their districts."""

from datetime import date

from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.buyers.placing import with_local
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.place_months import EVERY_MONTH, LocalMonth, months_in
from hdis_shared.data.places import ANYWHERE

DAY, MARCH = date(2026, 4, 20), 2026 * 12 + 2
ETOBICOKE = ANYWHERE["etobicoke"]
SOLD = {"w06": (30, 700_000), "w07": (0, None), "w08": (10, 500_000), "w09": (5, 400_000), "w10": (5, 400_000)}
ROWS = [
    LocalMonth(place, "condo", month, sales, active_listings=20, median_price=price, released=DAY)
    for place, (sales, price) in SOLD.items()
    for month in (MARCH - 1, MARCH)
    if (place, month) != ("w06", MARCH - 1)
]


def source(places, kinds, day, months):
    return [row for row in ROWS if row.place in places]


def test_counts_add_up_the_middle_sale_sets_the_price_and_a_month_that_lacks_a_district_is_left_out():
    [row] = months_in(source, ETOBICOKE, ["condo"], DAY, EVERY_MONTH)
    assert (row.month, row.figures) == (MARCH, {"sales": 50, "active_listings": 100, "median_price": 700_000})


def test_a_profile_in_a_borough_pays_torontos_tax_and_gets_its_price():
    profile = parse_profile({"place": "etobicoke, ON", "home_type": "condo"})
    assert (profile.place, profile.area, profile.pays_toronto_tax) == ("etobicoke", "toronto", True)
    assert with_local(source, Buyer(profile=profile), DAY).local.price == 700_000
