from itertools import product

import pytest

from hdis_services.plateau.components import checks, components
from hdis_services.plateau.step import segment_plateau
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.policy.loading import override
from tests.support.markets import FALSE_BOTTOM, POLICY_1, TRUE_BOTTOM, changed, sample_pipeline

POINTS = {"PME": 30, "IS": 25, "SS": 15, "RPN": 15, "AR": 15}
ALL_MET = {
    "momentum__slope": 0.001,
    "momentum__curvature": 0.0,
    "inventory__moi_change": 0.05,
    "inventory__sales_change": -0.05,
    "inventory__sales_deviation": 0.01,
    "inventory__previous_sales_deviation": 0.02,
    "rates__policy_change": 0.0,
    "rates__mortgage_change": 0.05,
    "affordability__z": 2.0,
    "affordability__rent_less_payment": -1.0,
}
BREAK = {
    "PME": {"momentum__curvature": -1e-6},
    "IS": {"inventory__moi_change": 0.050001},
    "SS": {"inventory__sales_change": -0.050001},
    "RPN": {"rates__policy_change": 0.01},
    "AR": {"affordability__z": 2.000001},
}


@pytest.fixture(scope="module")
def signals():
    return changed(sample_pipeline(1).market("gta", TRUE_BOTTOM).signals["condo"].months[-1], **ALL_MET)


def without(signals, *names):
    return changed(signals, **{path: value for name in names for path, value in BREAK[name].items()})


def run(*months):
    """Consecutive months; None is one that could not be judged."""
    dated = [changed(s, month=month_label(parse_month("2024-01") + i)) for i, s in enumerate(months) if s]
    return segment_plateau(dated, POLICY_1)


@pytest.mark.parametrize("on", list(product((0, 1), repeat=5)), ids=lambda on: "".join(map(str, on)))
def test_all_32_combinations(signals, on):
    met = dict(zip(POINTS, on, strict=True))
    month = without(signals, *(name for name in met if not met[name]))
    plateau = run(month, month).current
    points = sum(POINTS[name] for name in met if met[name])
    points = points if met["RPN"] else min(points, 55)
    detected = bool(met["PME"] and met["IS"] and met["RPN"] and (met["SS"] or met["AR"]))
    status = "NO_BOTTOM" if points < 40 else "FORMING" if points < 55 else "ACTION_ZONE" if detected else "PREPARE"
    assert (plateau.components, plateau.probability) == (met, points / 100)
    assert (plateau.detected, plateau.status, plateau.streak_months) == (detected, status, 2 * (points >= 55))


@pytest.mark.parametrize(
    ("component", "changes", "met"),
    [
        ("PME", {"momentum__slope": 0.003}, 1),
        ("PME", {"momentum__slope": -0.003}, 1),
        ("PME", {"momentum__slope": 0.003001}, 0),
        ("PME", {"momentum__slope": -0.003001}, 0),
        ("SS", {"inventory__sales_deviation": 0.02}, 0),
        ("RPN", {"rates__mortgage_change": 0.050001}, 0),
        ("RPN", {"rates__mortgage_change": 4.15 - 4.10}, 1),
        ("AR", {"affordability__z": 3.0, "affordability__rent_less_payment": 0.0}, 1),
        ("AR", {"affordability__z": None, "affordability__rent_less_payment": None}, 0),
    ],
)
def test_boundaries(signals, component, changes, met):
    assert components(checks(changed(signals, **changes), POLICY_1))[component] == met


def test_counting_any_rise_is_a_policy_switch(signals):
    rules = override(POLICY_1, {"plateau": {"count_any_rise": True}})
    met = [components(checks(changed(signals, momentum__slope=slope), rules))["PME"] for slope in (0.02, -0.02)]
    assert met == [1, 0]


def test_exactly_070_is_not_above_070(signals):
    assert run(without(signals, "SS", "AR"), signals).current.status == "PREPARE"
    assert run(without(signals, "SS"), signals).current.status == "ACTION_ZONE"


@pytest.mark.parametrize("guard", [{"inventory__listings_year_change": 0.01}, {"momentum__held_change": -0.01}])
def test_the_action_zone_needs_supply_and_price_held(signals, guard):
    assert run(signals, changed(signals, **guard)).current.status == "PREPARE"


def test_a_weak_or_missing_month_ends_the_streak(signals):
    weak = without(signals, "PME", "IS")
    assert [m.streak_months for m in run(signals, signals, weak, signals).months] == [1, 2, 0, 1]
    broken = run(signals, None, signals)
    assert (broken.current.streak_months, broken.previous) == (1, None)


def test_quality(signals):
    histories = ([without(signals, "IS")], [signals], [signals] * 3)
    assert [run(*months).current.quality.quality for months in histories] == ["fragile", "forming", "durable"]
    assert run(without(signals, "RPN")).current.quality.break_risks == ("rates_rise",)


def test_condos_hold_the_focus_until_they_plateau():
    falling = sample_pipeline(1).market("gta", FALSE_BOTTOM.replace(year=2022, month=6)).plateau
    assert (falling.focus, falling.segments["freehold"].current.phase) == ("condo", "falling")
    days = list(sample_pipeline(1).judge.calendar("condo", "gta").values())[-24:]
    later = [sample_pipeline(1).market("gta", day).plateau for day in days]
    moved = [p for p in later if p.focus != "condo"]
    assert moved and all(
        p.segments[p.focus].current.probability > p.segments["condo"].current.probability for p in moved
    )


def test_trend_labels_agree_with_the_components():
    market = sample_pipeline(1).market("gta", FALSE_BOTTOM.replace(year=2024, month=3))
    for signals, month in zip(market.signals["condo"].months, market.plateau.segments["condo"].months, strict=True):
        assert (signals.rates.trend != "rising") == month.components["RPN"]
        assert (signals.inventory.trend in ("flat", "declining")) == month.components["IS"]
