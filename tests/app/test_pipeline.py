"""The services form a graph: acyclic, over one typed state, each writing only its own section."""

import json
from graphlib import TopologicalSorter

import pytest

from hdis.operate.asyncapi import document
from hdis.pipeline import BUYER_STEPS, MARKET_STEPS
from hdis_services.signal.step import compute_signals
from hdis_shared import events
from hdis_shared.bus.topology import ROUTES
from hdis_shared.mortgage.plan import plan
from hdis_shared.rulebook.buyer_view import for_buyer
from tests.support.markets import BOLD, POLICY, TRUE_BOTTOM, sample_pipeline
from tests.support.nats_server import ROOT


def test_the_bus_runs_the_steps_in_the_pipelines_order():
    routes = {name: route for name, route in ROUTES.items() if name not in ("journey", "notify")}
    after = {name: [n for n, r in routes.items() if set(route.reads) & set(r.writes)] for name, route in routes.items()}
    steps = (compute_signals, *MARKET_STEPS, *BUYER_STEPS)
    in_process = [step.__module__.split(".")[1] for step in steps if step is not plan]  # montecarlo plans too
    assert list(TopologicalSorter(after).static_order()) == ["ingest", *in_process, "memo"]


def written(steps, state):
    sections = []
    for step in steps:
        before, state = state, step(state, POLICY)
        assert step(before, POLICY) == state
        if step is not plan:  # its result is never sent: it still holds the precedents' paths
            assert state == type(state).model_validate_json(state.model_dump_json())
        sections.append({name for name, value in state if value != getattr(before, name)} - {"last_month"})
    return state, sections


def test_each_step_is_repeatable_and_writes_only_its_own_section():
    market, sections = written(MARKET_STEPS, compute_signals(sample_pipeline().judge, "gta", TRUE_BOTTOM))
    assert sections == [{"regime"}, {"plateau"}, {"leverage"}]
    _, sections = written(BUYER_STEPS, for_buyer(market, BOLD, POLICY))
    assert sections == [{"purchase"}, {"montecarlo", "precedents"}, {"regret"}, {"decision"}]


def test_events_are_frozen_and_ignore_unknown_fields():
    body = {"store": "s", "run": 1, "sample": False, "service": "memo", "reason": "r", "added_later": 1}
    event = events.AssessmentFailed.model_validate(body | {"buyer": "a b\r\n*.>"})
    assert event.id.isascii() and not set(event.id) & set(" \r\n*>")
    with pytest.raises(ValueError, match="frozen"):
        event.run = 2


def test_the_asyncapi_document_is_current():
    assert json.loads((ROOT / "docs/asyncapi.json").read_text()) == document(), "run `make docs`"
    assert set(events.BY_SUBJECT) < set(document()["channels"])
