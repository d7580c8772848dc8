import math
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis.features.property.waterfall import value_waterfall
from hdis_services.journey import advise_offer, in_the_gta, learn, read_sales, try_out, value_home, weights_on
from hdis_shared.base.errors import UserError
from hdis_shared.property.sales import Dwelling, Likeness, Sale
from tests.support.properties import TODAY, invented_sales, true_price

HOME = Dwelling(segment="condo", floor_area=1000, address="Unit 5, 12 Sample Street")
USUAL = Likeness()


def sale(days_ago=10, price=600_000, **facts):
    return Sale(date=TODAY - timedelta(days=days_ago), price=price, **{"segment": "condo", "floor_area": 1000} | facts)


def test_king_county_meets_its_targets_from_every_sale_and_from_ten(real_data):
    file = read_sales((real_data / "sales/king_county_south.csv").read_bytes(), "sales")
    trial = try_out(file.sales, date(2015, 3, 1), USUAL)
    assert (len(file.sales), trial.count) == (10_691, 2_448)
    assert trial.median_error <= 0.09 < trial.price_per_square_foot
    assert 0.75 <= trial.coverage <= 0.85
    assert 0.75 <= trial.ten_comparables.coverage <= 0.85
    assert trial.ten_comparables.range_width > trial.range_width
    assert not in_the_gta(file.sales)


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
    assert len(found.comparables) == min(count, 12)
    assert sum(each.weight for each in found.comparables) == pytest.approx(1)
    assert all(each.price + sum(each.adjustments.values()) == each.adjusted_price for each in found.comparables)
    assert found.low < found.sold_for + sum(found.adjustments.values()) == found.estimate < found.high
    assert found.estimate == pytest.approx(sum(c.weight * c.adjusted_price for c in found.comparables), abs=5)


def test_a_table_moves_the_default_for_size_as_far_as_its_size_justifies():
    def power(count):
        sales = [s.model_copy(update={"price": true_price(s.floor_area, power=1)}) for s in invented_sales(count)]
        first = value_home(Dwelling(floor_area=2000), sales, TODAY, USUAL).comparables[0]
        dated = first.price + first.adjustments["date"]
        return math.log(1 + first.adjustments["size"] / dated) / math.log(2000 / first.floor_area)

    assert 0.55 < power(4) < 0.7 < power(40) < power(200) < 1


def test_fewer_comparables_give_a_wider_range():
    ranges = [value_home(HOME, [sale(id=str(n)) for n in range(count)], TODAY, USUAL) for count in (3, 10, 100)]
    assert ranges[0].high > ranges[1].high > ranges[2].high


def test_the_benchmark_brings_prices_up_to_date_in_place_of_the_trend():
    found = value_home(HOME, [sale(200, id=n) for n in "abc"], TODAY, USUAL, lambda day: math.log(0.9) * (day == TODAY))
    assert (found.dated_by, found.adjustments["date"], found.estimate) == ("benchmark", -60_000, 540_000)


def test_sales_with_only_dates_and_prices_say_what_was_not_adjusted():
    found = value_home(HOME, [sale(floor_area=None, price=price) for price in (5e5, 6e5, 7e5)], TODAY, USUAL)
    assert found.estimate == 600_000
    assert set(found.unknown) == {"size", "lot", "bedrooms", "bathrooms", "age", "parking"}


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
    found = value_home(HOME, [sale(id=n) for n in "abcde"], TODAY, USUAL)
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
    assert texts[1::2] == ["$600,000", "+$35,796", "$635,796"]
