"""An event that is carried through a service comes out as one that was validated and written whole."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from hdis_services.leverage.step import score_leverage
from hdis_services.plateau.step import assess_plateau
from hdis_services.regime.step import classify_regime
from hdis_services.regret.step import score_regret
from hdis_shared import events as e
from hdis_shared.data.health import SnapshotRef
from hdis_shared.events import follow, wire
from tests.support.markets import BOLD, POLICY, TRUE_BOTTOM, changed, sample_pipeline

RUN = {"store": "s", "run": 1, "sample": True, "policy": POLICY, "snapshot": SnapshotRef(rows=0, sha256="")}


@pytest.fixture(scope="module")
def simulated():
    state = sample_pipeline().assess(BOLD, TRUE_BOTTOM)
    return e.MonteCarloSimulated(**RUN, assessment=changed(state, regret=None, last_month__regret=None))


def regret_hop(event):
    return follow(event, e.RegretScored, assessment=score_regret(event.assessment, event.policy))


def same(body, event):
    return json.loads(body) == json.loads(event.model_dump_json())


def test_the_market_comes_through_three_services_as_if_each_had_read_it_whole():
    market = changed(sample_pipeline().market("gta", TRUE_BOTTOM), regime=None, plateau=None, leverage=None)
    whole = e.SignalComputed(**RUN, buyers="", market=market)
    body = wire.encode(whole)
    for step, kind in (
        (classify_regime, e.RegimeClassified),
        (assess_plateau, e.PlateauAssessed),
        (score_leverage, e.LeverageScored),
    ):
        carried = wire.carry(type(whole), body)
        body = wire.encode(follow(carried, kind, market=step(carried.market, carried.policy)))
        whole = follow(whole, kind, market=step(whole.market, POLICY))
        assert same(body, whole)


@settings(max_examples=15)
@given(name=st.text(',\n":{}\\ é', max_size=12) | st.just(',\n "regret":null,\n  "regret":'))
def test_no_text_in_a_profile_can_pass_for_a_section(simulated, name):
    event = changed(simulated, assessment__buyer__profile__name=name)
    assert same(wire.encode(regret_hop(wire.carry(type(event), wire.encode(event)))), regret_hop(event))


def test_a_section_that_the_step_does_not_touch_is_neither_validated_nor_rewritten(simulated):
    body = wire.encode(simulated).replace(b'\n "history":{', b'\n "history":{"month":  1,"later":')
    assert b'"history":{"month":  1,"later":' in wire.encode(regret_hop(wire.carry(type(simulated), body)))


def test_a_section_that_it_does_touch_is_validated(simulated):
    body = wire.encode(changed(simulated, assessment__purchase__price=123.25)).replace(b"123.25", b'"dear"')
    with pytest.raises(ValidationError):
        regret_hop(wire.carry(type(simulated), body))


@pytest.mark.parametrize("indent", [None, 0, 1, 2])
def test_the_same_json_laid_out_another_way_gives_the_same(simulated, indent):
    carried = wire.carry(type(simulated), simulated.model_dump_json(indent=indent).encode())
    assert same(wire.encode(regret_hop(carried)), regret_hop(simulated))


def test_a_body_that_is_cut_short_is_refused(simulated):
    body = wire.encode(simulated)
    for end in (0, 3, body.index(b"}") + 1, len(body) - 1):
        with pytest.raises(ValidationError):
            wire.carry(type(simulated), body[:end])
