import math
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis.features.property.waterfall import value_waterfall
from hdis_services.journey import advise_offer, in_the_gta, learn, read_sales, try_out, value_home, weights_on
from hdis_services.journey.models.reading import Corrections
from hdis_shared.base.errors import UserError
from hdis_shared.property.sales import FEATURES, Dwelling, Likeness, Sale
from tests.support.properties import TODAY, invented_sales, true_price

HOME = Dwelling(segment="condo", floor_area=1000, address="Unit 5, 12 Sample Street")
USUAL = Likeness()


def sale(days_ago=10, price=600_000, **facts):
    return Sale(date=TODAY - timedelta(days=days_ago), price=price, **{"segment": "condo", "floor_area": 1000} | facts)


def test_king_county_meets_its_targets_from_every_sale_and_from_ten(real_data):
    file = read_sales((real_data / "sales/king_county_south.csv").read_bytes(), "sales")
    trial = try_out(file.sales, date(2015, 3, 1), USUAL)
    assert (len(file.sales), trial.count) == (10_691, 2_448)
    assert trial.median_error <= 0.092 < trial.price_per_square_foot
    assert 0.75 <= trial.coverage <= 0.85
    assert 0.75 <= trial.ten_comparables.coverage <= 0.85
    assert not in_the_gta(file.sales)


@pytest.mark.parametrize("coordinates", [True, False])
def test_the_gta_meets_its_targets_for_each_kind_of_home(real_data, coordinates):
    said = Corrections(columns={} if coordinates else {"Lat": None, "Lon": None})
    file = read_sales((real_data / "sales/gta_west_2020.csv").read_bytes(), "sales", said)
    trial = try_out(file.sales, date(2020, 3, 1), USUAL)
    assert trial.count > 7_400 and len(trial.by_kind) == 5
    assert trial.median_error <= 0.054 or not coordinates
    assert all(0.77 <= score.coverage <= 0.83 for score in (trial, trial.ten_comparables))
    kinds = *trial.by_kind.values(), *trial.ten_comparables_by_kind.values()
    assert all(0.72 <= score.coverage <= 0.88 for score in kinds)


def test_multiplying_later_prices_by_seven_changes_no_estimate_up_to_that_day():
    sales, start, cut = invented_sales(500), TODAY - timedelta(days=200), TODAY - timedelta(days=100)
    spoiled = [s.model_copy(update={"price": 7 * s.price}) if s.date >= cut else s for s in sales]
    honest, other = (try_out(table, start, USUAL).estimates for table in (sales, spoiled))
    same = [(a.estimate, a.low, a.high) == (b.estimate, b.low, b.high) for a, b in zip(honest, other, strict=True)]
    assert all(equal for equal, each in zip(same, honest, strict=True) if each.date <= cut)
    assert sum(same) > 100 and not same[-1]


def test_the_trial_values_a_sale_as_a_buyer_would_have():
    sales = invented_sales(300)
    scored = try_out(sales, TODAY - timedelta(days=20), USUAL).estimates[0]
    home = Dwelling(**sales[int(scored.id)].model_dump())
    assert value_home(home, sales, scored.date, USUAL).estimate == pytest.approx(scored.estimate, abs=5)


def test_the_trial_values_from_ten_as_a_buyer_with_that_list_would_have():
    *listed, last = sorted(invented_sales(11), key=lambda each: each.date)
    scored = try_out([*listed, last], last.date, USUAL).ten_comparables
    found = value_home(Dwelling(**dict(last) | {"latitude": None}), listed, last.date, USUAL)
    assert scored.median_error == pytest.approx(abs(found.estimate / last.price - 1), abs=1e-4)
    assert scored.range_width == pytest.approx((found.high - found.low) / found.estimate, abs=0.003)


def test_only_earlier_recent_sales_of_other_homes_of_the_class_are_comparables():
    good = [sale(1, id="a"), sale(540, id="b"), sale(30, id="c", segment=None)]
    itself = sale(90, 1e6, address="12 sample st #5")
    found = value_home(HOME, [*good, sale(0), sale(-5), sale(541), sale(segment="freehold"), itself], TODAY, USUAL)
    assert {each.id for each in found.comparables} == {"a", "b", "c"}
    assert (found.own_sales, found.estimate) == ((itself,), 600_000)


def test_too_few_comparables_are_refused_with_the_reasons():
    with pytest.raises(UserError, match=r"at least 3.*give 2.*1 sold more than 540 days"):
        value_home(HOME, [sale(), sale(11), sale(600)], TODAY, USUAL)
    with pytest.raises(UserError, match="mix condo and freehold"):
        value_home(Dwelling(), [sale(), sale(), sale(segment="freehold")], TODAY, USUAL)


@given(count=st.integers(3, 40), seed=st.integers(0, 99), area=st.integers(400, 2500))
def test_the_dollars_add_up_whatever_the_order_of_the_rows(count, seed, area):
    sales, home = invented_sales(count, seed), Dwelling(floor_area=area, year_built=2000)
    found = value_home(home, sales, TODAY, USUAL)
    assert found == value_home(home, sales[::-1], TODAY, USUAL)
    assert 1 <= len(found.comparables) <= min(count, 12)
    assert sum(each.weight for each in found.comparables) == pytest.approx(1)
    assert all(each.price + sum(each.adjustments.values()) == each.adjusted_price for each in found.comparables)
    assert found.low < found.sold_for + sum(found.adjustments.values()) == found.estimate < found.high
    assert found.estimate == pytest.approx(sum(c.weight * c.adjusted_price for c in found.comparables), abs=5)


def test_a_table_moves_the_default_for_size_as_far_as_its_size_justifies():
    def power(count):
        sales = [s.model_copy(update={"price": true_price(s.floor_area, power=1)}) for s in invented_sales(count)]
        first = value_home(Dwelling(floor_area=1300), sales, TODAY, USUAL).comparables[-1]
        dated = first.price + first.adjustments["date"]
        return math.log(1 + first.adjustments["size"] / dated) / math.log(1300 / first.floor_area)

    assert 0.5 < power(4) < 0.8 < power(40) < 1


def test_fewer_comparables_give_a_wider_range():
    ranges = [value_home(HOME, [sale(floor_area=800)] * count, TODAY, USUAL) for count in (3, 6, 12)]
    assert ranges[0].high > ranges[1].high > ranges[2].high


def test_the_benchmark_brings_prices_up_to_date_in_place_of_the_trend():
    found = value_home(
        HOME, [sale(200, id=n) for n in "abc"], TODAY, USUAL, lambda days: math.log(0.9) * (days == TODAY.toordinal())
    )
    assert (found.dated_by, found.adjustments["date"], found.estimate) == ("benchmark", -60_000, 540_000)


def test_sales_with_only_dates_and_prices_say_what_was_not_adjusted():
    found = value_home(HOME, [sale(floor_area=None, price=price) for price in (5e5, 6e5, 7e5)], TODAY, USUAL)
    assert found.estimate == 600_000
    assert set(found.unknown) == set(FEATURES) - {"date"}


def test_learned_weights_are_bounded_and_kept_only_if_better_on_later_sales():
    poor = Likeness(distance=0.05, size=0.05, lot=0.05, age=0.8, recency=0.05)
    lesson = learn(invented_sales(400, noise=0.01), poor, TODAY)
    weights = dict(lesson.weights).values()
    assert min(weights) >= 0.05 and sum(weights) == pytest.approx(1)
    assert lesson.kept and lesson.error_after < lesson.error_before and lesson.weights.distance > 0.2
    failed = lesson.model_copy(update={"kept": False, "weights": poor})
    assert weights_on(TODAY, [lesson, failed]) == lesson.weights
    assert weights_on(lesson.through, [lesson]) == USUAL


def test_the_offer_stays_inside_what_the_buyer_can_finance():
    found = value_home(HOME, [sale(price=price * 1000) for price in (570, 590, 600, 610, 630)], TODAY, USUAL)
    free = advise_offer(found, asking_price=590_000).offer
    assert (free.opening, free.opening_by, free.walk_away_by) == (578_000, "asking", "value")
    assert found.estimate < free.walk_away < found.high
    capped = advise_offer(found, ceiling=561_900, price=580_000)
    assert (capped.offer.opening, capped.offer.walk_away, capped.offer.walk_away_by) == (561_000, 561_000, "financing")
    assert [(risk.kind, risk.amount) for risk in capped.risks] == [("above_walk_away", 19_000)]
    assert advise_offer(found, repairs=20_000).offer.walk_away == free.walk_away - 20_000


def test_the_waterfall_runs_from_the_sold_price_to_the_estimate():
    found = value_home(HOME, [sale(id=n, floor_area=900) for n in "abc"], TODAY, USUAL)
    texts = [node.text for node in ElementTree.fromstring(value_waterfall(found).svg()) if node.tag.endswith("text")]
    assert texts[1::2] == ["$600,000", "+$32,456", "$632,456"]


def valued(sales, **facts):
    return value_home(Dwelling(**{"segment": "condo", "floor_area": 1000} | facts), sales, TODAY, USUAL)


def several(count, price=600_000, **facts):
    return [sale(10 + n, price, **facts) for n in range(count)]


def test_sales_that_agree_give_a_narrow_range_and_no_offer_above_them_all():
    agreeing = valued(several(8, 580_000))
    scattered = valued([sale(price=price) for price in range(440_000, 730_000, 40_000)])
    assert agreeing.estimate == scattered.estimate == 580_000
    assert 550_000 < agreeing.low < agreeing.high < 610_000 and scattered.high > 680_000
    assert advise_offer(agreeing).offer.walk_away == 580_000
    assert [risk.kind for risk in advise_offer(agreeing, price=620_000).risks] == ["above_range"]
    assert not advise_offer(scattered, price=600_000).risks


def test_sales_that_need_large_adjustments_give_a_wider_range():
    alike, smaller = valued(several(8)), valued(several(8, floor_area=700))
    assert (smaller.high - smaller.low) / smaller.estimate > 1.5 * (alike.high - alike.low) / alike.estimate


@pytest.mark.parametrize(("count", "slip"), [(7, 5_800_000), (7, 58_000), (3, 5_800_000)])
def test_a_sale_far_out_of_line_is_set_aside(count, slip):
    found = valued([*several(count, 580_000), sale(1, slip)])
    assert (found.estimate, found.doubt) == (580_000, None)
    assert [(each.price, round(each.ratio, 2)) for each in found.set_aside] == [(slip, slip / 580_000)]


@pytest.mark.parametrize(
    ("home", "near", "other"),
    [
        ({"place": "c11", "community": "Leaside"}, {"place": "Toronto"}, {"place": "Brampton"}),
        ({"place": "c11", "community": "Leaside"}, {"community": "Leaside"}, {"community": "Thorncliffe Park"}),
        ({"place": "brampton"}, {"address": "Elm St, Brampton, ON"}, {"address": "Elm St, Milton, ON"}),
        ({"place": "c01"}, {"place": "Toronto C01"}, {"place": "Toronto C08"}),
        ({"place": "c01"}, {"community": "Waterfront Communities C1"}, {"place": "Hamilton"}),
        ({"place": "toronto_west", "community": "Etobicoke"}, {"place": "Toronto W08"}, {"place": "North York"}),
        (
            {"latitude": 43.7, "longitude": -79.4},
            {"latitude": 43.71, "longitude": -79.4},
            {"latitude": 43.9, "longitude": -79.4},
        ),
    ],
)
def test_sales_in_the_same_place_shut_out_those_elsewhere(home, near, other):
    found = valued([*several(3, 900_000, **near), *several(9, 500_000, **other)], **home)
    assert (found.estimate, found.doubt, found.passed_over, found.set_aside) == (900_000, None, 9, ())


def test_the_same_building_counts_most_and_then_the_same_street():
    addresses = "12 Sample St #9", "40 Sample St #9", "12 Other St #9"
    found = value_home(HOME, [sale(address=address) for address in addresses[::-1]], TODAY, USUAL)
    assert tuple(each.address for each in found.comparables) == addresses
    assert len({each.weight for each in found.comparables}) == 3


def test_a_building_s_other_units_are_not_taken_for_the_home():
    assert len(valued(several(4, address="12 Sample St"), address="12 Sample St").comparables) == 4


@pytest.mark.parametrize(
    ("sales", "doubt"),
    [
        (several(6, place="Brampton"), "far"),
        (several(6, floor_area=450), "unlike"),
        ([*several(2), *several(6, 300_000, place="Brampton")], "few"),
        ([*several(2), sale(price=6e6)], "few"),
    ],
)
def test_with_nothing_near_or_alike_there_is_no_offer(sales, doubt):
    found = valued(sales, place="c11")
    advice = advise_offer(found, price=2e6)
    assert (found.doubt, advice.offer, [risk.kind for risk in advice.risks]) == (doubt, None, ["no_offer"])
    assert doubt != "few" or found.estimate == 600_000


@pytest.mark.parametrize(
    ("home", "theirs", "feature", "sign"),
    [
        ({"property_tax": 3300}, {"property_tax": 3000}, "tax", 1),
        ({"condo_fee": 900}, {"condo_fee": 600}, "fee", -1),
        ({"bedrooms": 1.5}, {"bedrooms": 1}, "den", 1),
    ],
)
def test_the_tax_the_fee_and_a_den_each_move_the_value(home, theirs, feature, sign):
    moved = {name: amount for name, amount in valued(several(4, **theirs), **home).adjustments.items() if amount}
    assert list(moved) == [feature] and sign * moved[feature] > 5_000


def test_taxes_are_not_compared_across_municipalities():
    spot = {"latitude": 43.7, "longitude": -79.6}
    found = valued(several(4, place="Brampton", property_tax=6000, **spot), place="w10", property_tax=3000, **spot)
    assert found.estimate == 600_000 and "tax" in found.unknown


def test_asking_prices_guide_the_opening_offer_and_never_the_estimate():
    prices = 590_000, 600_000, 610_000, 620_000
    plain, listed_low = (valued([sale(price=p, list_price=asked) for p in prices]) for asked in (None, 500_000))
    assert (plain.estimate, plain.low, plain.high) == (listed_low.estimate, listed_low.low, listed_low.high)
    assert (plain.against_asking, listed_low.against_asking.over, listed_low.against_asking.median_pct) == (
        None,
        4,
        121,
    )
    assert [advise_offer(each, asking_price=490_000).offer.opening for each in (plain, listed_low)] == [
        480_000,
        592_000,
    ]
