"""What the rules say on the GTA's real figures."""

from datetime import date

import pytest

from hdis.cli import main
from hdis.home import Home
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.series import SEGMENTS
from hdis_shared.model.decision import is_buy

EAGER = {"loss_aversion": 1, "fomo_sensitivity": 3, "risk_tolerance_pct": 100, "rent": 6000}


@pytest.fixture(scope="module")
def pipeline(real_data, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HDIS_HOME", str(tmp_path_factory.mktemp("gta")))
        assert main(["import", str(real_data / "gta"), str(real_data / "publishers/bis")]) == 0
        home = Home.from_env()
        return home.pipeline(home.basis())


def judged(pipeline, **profile):
    buyer = Buyer(profile=Profile(**profile))
    for day in pipeline.judge.calendar(buyer.profile.segment, "gta").values():
        try:
            yield pipeline.assess(buyer, day, brief=True)
        except NotEnoughDataError:
            continue


def test_the_turn_of_2019_was_a_buy_for_all_homes(pipeline):
    states = list(judged(pipeline, segment="all"))
    opened = [state.month for state in states if state.turn.open]
    assert (opened[0], opened[-1], len(opened)) == ("2019-07", "2020-09", 15)
    assert all(is_buy(state.decision.action) for state in states if "2019-07" <= state.month <= "2019-12")


def test_september_2019_was_no_buy_for_a_tolerance_of_one_percent(pipeline):
    state = pipeline.assess(Buyer(profile=Profile(segment="all", risk_tolerance_pct=1)), date(2019, 10, 20))
    assert (state.month, state.turn.open, state.decision.action) == ("2019-09", True, "WAIT_OR_RENT")
    assert state.decision.reach.risk_tolerance_pct == 2.4


@pytest.mark.parametrize(
    ("segment", "day", "further_fall", "lows", "nearest"),
    [
        ("condo", date(2026, 4, 20), 0.59, (-0.152, -0.237), "Sweden 1981"),
        ("all", date(2026, 4, 20), 0.51, (-0.119, -0.206), "New Zealand 1979"),
        ("all", date(2022, 8, 20), 0.51, (-0.208, -0.312), "Canada 1989"),
        ("all", date(2019, 10, 20), 0.11, (-0.024, -0.069), "New Zealand 2009"),
    ],
)
def test_the_risk_from_precedents(pipeline, segment, day, further_fall, lows, nearest):
    found = pipeline.assess(Buyer(profile=Profile(segment=segment)), day).montecarlo.precedents
    assert found.further_fall == pytest.approx(further_fall, abs=0.01)
    assert (found.low_p25, found.low_p10) == pytest.approx(lows, abs=0.006)
    assert f"{found.nearest[0].country} {found.nearest[0].quarter[:4]}" == nearest


def test_flat_condo_prices_from_march_2026_would_turn_in_october(pipeline):
    turn = pipeline.assess(Buyer(), date(2026, 4, 20)).turn
    assert (turn.if_flat_month, turn.if_flat_day) == ("2026-10", date(2026, 11, 18))


@pytest.mark.parametrize("segment", SEGMENTS)
def test_neither_the_peak_nor_the_fall_after_it_was_a_buy_even_for_an_eager_buyer(pipeline, segment):
    states = [state for state in judged(pipeline, segment=segment, **EAGER) if state.month >= "2021-05"]
    assert (states[0].month, states[-1].month) == ("2021-05", "2026-03")
    assert not any(state.turn.open or is_buy(state.decision.action) for state in states)


def test_july_2025_shows_inventory_and_a_discount_close_to_what_was_published(pipeline):
    state = pipeline.assess(Buyer(), date(2025, 8, 18))
    assert (round(state.signals.inventory.moi), state.signals.inventory.trend[:6]) == (7, "rising")
    assert 0.02 < state.leverage.range_middle < 0.04
