import json
import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from prometheus_client import REGISTRY

from hdis.pipeline import assess_buyer
from hdis_services.memo import compose, narrate, publish
from hdis_services.memo.markdown import to_markdown
from hdis_services.plateau import language_model as plateau
from hdis_services.regime import language_model as regime
from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.llm import client  # noqa: F401  (loaded now, so that short deadlines are spent on the server)
from hdis_shared.llm.journal import FILE, OPEN_FOR
from tests.support.memo_cases import BOLD, POLICY, STALE, WAIT, assess, changed, decision_made, market, unwrapped
from tests.support.model_server import completion, model_server, packet_of, replying, role_of

pytestmark = pytest.mark.slow

UNTRUE = {"signals_used": ["momentum.trend=up"], "break_risks": ["affordability_strain", "rates_rise", "sales_fade"]}
MISBEHAVIOURS = {
    "refuses": (lambda _: completion(None, refusal="I cannot help."), "was a refusal"),
    "says nothing": (lambda _: completion(""), "was empty"),
    "spends its budget thinking": (lambda _: completion(None, "length"), "was cut off"),
    "cuts off its JSON": (lambda _: completion('{"lines": ["Prices a'), "did not fit the schema"),
    "says buy now": (lambda _: completion("Buy now!"), "did not fit the schema"),
    "cites a false signal": (replying(lines=["Prices are rising."], **UNTRUE), "absent or untrue"),
    "hangs": (lambda _: "hang", "in time"),
    "drips": (lambda _: "drip", "in time"),
    "hangs up": (lambda _: "hang up", "could not be reached"),
    "fails": (lambda _: (500, {"error": {"message": "Buy now!"}}), "answered 500"),
    "wants a key": (lambda _: (401, {}), "check HDIS_LLM_API_KEY"),
    "redirects": (lambda _: (307, {}), "answered 307"),
    "sends a web page": (lambda _: b"<html>", "did not send a chat completion"),
    "sends no choice": (lambda _: {"choices": []}, "did not send a chat completion"),
    "floods": (lambda _: b" " * 1_000_000, "far too much"),
}


@pytest.fixture
def server(monkeypatch):
    with model_server(monkeypatch) as running:
        yield running


@pytest.fixture
def settings(home):
    return Settings(home)


def consulted(settings, profile=BOLD):
    labelled = market(WAIT)
    for role in (regime, plateau):
        labelled = role.consult(labelled, POLICY, settings, only="condo")
    state = assess_buyer(labelled, Buyer(profile=profile), POLICY)
    return state, narrate(state, settings)


def audit(settings, columns):
    with closing(sqlite3.connect(settings.home / FILE)) as db:
        return db.execute(f"SELECT {columns} FROM calls ORDER BY id").fetchall()


def counted(name, **labels):
    return REGISTRY.get_sample_value(f"hdis_llm_{name}_total", {"role": "narrator", **labels})


def test_sound_replies_are_used_labelled_and_stored(server, settings):
    state, narration = consulted(settings)
    assert (state.regime.source, state.plateau.quality.source, narration.source) == ("model",) * 3
    assert state.decision == assess(WAIT).decision
    memo = unwrapped(to_markdown(compose(state, [], POLICY, narration=narration)))
    assert all(phrase in memo for phrase in ("For now, prices are", "(model-labelled)", "A language model worded"))
    assert consulted(settings) == (state, narration)
    assert [role_of(request) for request in server.requests] == ["regime", "plateau", "narrator"]
    for (packet, reply, verdict), request in zip(
        audit(settings, "packet, reply, verdict"), server.requests, strict=True
    ):
        assert (json.loads(packet), verdict) == (packet_of(request), "accepted")
        assert reply == server.answer(request)["choices"][0]["message"]["content"]


@pytest.mark.parametrize("how", MISBEHAVIOURS)
def test_a_bad_server_changes_nothing_but_the_stated_reason(server, settings, monkeypatch, how):
    server.answer, reason = MISBEHAVIOURS[how]
    if reason == "in time":
        monkeypatch.setenv("HDIS_LLM_DEADLINE", "0.2")
    state, narration = consulted(settings)
    assert all(reason in answer.reason for answer in (state.regime, state.plateau.quality, narration))
    assert changed(state, regime__reason=None, plateau__quality__reason=None, last_month=None) == changed(
        assess(WAIT), last_month=None
    )
    memo, by_rules = compose(state, [], POLICY, narration=narration), compose(assess(WAIT), [], POLICY)
    assert changed(memo, fine_print=()) == changed(by_rules, fine_print=())
    assert memo.fine_print[-1].items[-1].text.startswith("Rules wrote the opening: ")
    assert "HDIS_" not in to_markdown(memo)
    assert "buy now" not in to_markdown(memo).lower()


@pytest.mark.parametrize("line", ["Prices are falling 37.77% a year.", "Prices are falling, so buy now."])
def test_a_rejected_line_reaches_no_filed_memo_and_is_not_asked_for_again(server, settings, line):
    server.answer = replying(lines=[line])
    event = publish(decision_made(assess(WAIT), 1), settings)
    for name in event.files[:2]:
        assert not re.search(r"37\.77|buy now", (settings.memos / name).read_text())
    assert narrate(assess(WAIT), settings).source == "rules"
    assert len(server.requests) == 2


def test_one_stricter_retry_can_pass_and_everything_is_counted(server, settings):
    watched = [
        ("calls", {"outcome": "rejected"}),
        ("calls", {"outcome": "accepted"}),
        ("rejections", {"reason": "forecast"}),
        ("tokens", {"kind": "completion"}),
        ("answers", {"source": "store"}),
    ]
    narrate(assess(STALE), settings)
    before = [counted(name, **labels) for name, labels in watched]
    answers = iter([replying(lines=["Prices will rise."]), replying()])
    server.answer = lambda request: next(answers)(request)
    assert [narrate(assess(WAIT), settings).source for _ in range(2)] == ["model", "model"]
    assert ["made a forecast" in request["messages"][1]["content"] for request in server.requests] == [False, True]
    assert audit(settings, "attempt, verdict") == [(1, "rejected: forecast"), (2, "accepted")]
    assert [counted(name, **labels) - n for (name, labels), n in zip(watched, before, strict=True)] == [1, 1, 1, 40, 1]


def test_no_request_holds_a_series_a_price_or_a_buyers_finances(server, settings):
    private = {"price": 612_345, "cash": 187_654, "income": 143_219, "rent": 2_718, "monthly_debts": 413}
    consulted(settings, Profile(name="Quux", **private))
    assert len(server.requests) == 3
    for request in server.requests:
        assert not re.search("Quux|612,?345|187,?654|143,?219|2,?718|413", json.dumps(request))
        assert not re.search(r"\d{3}|[$\[]", request["messages"][1]["content"])
        assert len(packet_of(request)) <= 11
        assert set(request) == {"model", "messages", "response_format", "max_tokens", "temperature"}
        assert (request["temperature"], request["response_format"]["json_schema"]["strict"]) == (0, True)
    consulted(settings, BOLD)
    assert len(server.requests) == 3  # another buyer makes the very same packets


@pytest.mark.parametrize("key", ["", "ours"])
def test_nothing_from_openai_variables_is_sent(server, settings, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: theirs")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/theirs")
    monkeypatch.setenv("HDIS_LLM_API_KEY", key)
    assert narrate(assess(WAIT), settings).source == "model"
    assert "theirs" not in str(server.headers)
    assert server.headers[0].get("authorization") == (f"Bearer {key}" if key else None)
    assert "ours" not in str(audit(settings, "*"))


def test_all_segments_share_one_deadline(server, settings, monkeypatch):
    monkeypatch.setenv("HDIS_LLM_DEADLINE", "0.3")
    server.answer = lambda _: "hang"
    regimes = regime.consult(market(WAIT), POLICY, settings).regime
    assert [answer.reason for answer in regimes.values()] == ["the model did not answer in time"] * 4
    assert len(server.requests) <= 1


def test_the_breaker_opens_after_three_failures_and_a_probe_closes_it(server, settings, monkeypatch):
    server.answer = lambda _: (503, {})
    reasons = [narrate(assess(WAIT), settings).reason for _ in range(5)]
    assert ["left alone" in reason for reason in reasons] == [False, False, False, True, True]
    assert len(server.requests) == 3
    server.answer = replying()
    later = clock.now() + OPEN_FOR + timedelta(seconds=1)
    monkeypatch.setattr(clock, "now", lambda: later)
    assert narrate(assess(WAIT), settings).source == "model"
    assert consulted(settings)[0].regime.source == "model"


def test_a_model_that_rejects_max_tokens_and_temperature(server, settings, monkeypatch):
    def answer(request):
        refused = [name for name in ("max_tokens", "temperature") if name in request]
        return (400, {"error": {"message": f"Unsupported: {refused[0]}"}}) if refused else replying()(request)

    server.answer = answer
    assert "set HDIS_LLM_TEMPERATURE=none" in narrate(assess(WAIT), settings).reason
    monkeypatch.setenv("HDIS_LLM_TEMPERATURE", "none")
    assert narrate(assess(WAIT), settings).source == "model"
    assert server.requests[-1]["max_completion_tokens"] == 200


def test_a_model_that_thinks_its_tokens_away_is_cured_by_the_setting_that_the_message_names(
    server, settings, monkeypatch
):
    def answer(request):
        effort = request.get("reasoning_effort")
        if effort == "none":
            return 400, {"error": {"message": "Unsupported value: 'reasoning_effort'"}}
        return replying()(request) if effort == "low" else completion(None, "length")

    server.answer = answer
    assert "set HDIS_LLM_REASONING_EFFORT" in narrate(assess(WAIT), settings).reason
    monkeypatch.setenv("HDIS_LLM_REASONING_EFFORT", "none")
    assert "change or unset HDIS_LLM_REASONING_EFFORT" in narrate(assess(WAIT), settings).reason
    monkeypatch.setenv("HDIS_LLM_REASONING_EFFORT", "low")
    assert narrate(assess(WAIT), settings).source == "model"


def test_another_model_is_asked_afresh(server, settings, monkeypatch):
    for model in ("one", "two", "one"):
        monkeypatch.setenv("HDIS_LLM_MODEL", model)
        narrate(assess(WAIT), settings)
    assert [request["model"] for request in server.requests] == ["one", "two"]


def test_stale_data_is_not_narrated_and_a_damaged_journal_stops_no_memo(server, settings):
    assert narrate(assess(STALE), settings).reason == "the data is stale"
    (settings.home).mkdir(exist_ok=True)
    (settings.home / FILE).write_bytes(b"not a database" * 100)
    assert FILE in narrate(assess(WAIT), settings).reason
    assert server.requests == []


def test_a_wrong_setting_stops_a_command_but_never_a_service(server, settings, hdis, monkeypatch, caplog):
    monkeypatch.setenv("HDIS_LLM_DEADLINE", "600")
    code, _, err = hdis("decide", "--sample")
    assert (code, "HDIS_LLM_DEADLINE cannot be used" in err) == (2, True)
    state, _ = consulted(settings)
    assert (state.decision, server.requests) == (assess(WAIT).decision, [])
    assert "setting is wrong" in state.regime.reason
    assert "HDIS_LLM_DEADLINE cannot be used" in caplog.text


def test_only_decide_and_memo_ask_the_model(server, hdis):
    flags = ("--sample", "--as-of", WAIT)
    assert hdis("whatif", *flags).code == 0
    assert server.requests == []
    assert json.loads(hdis("decide", *flags, "--json").out)["regime"]["source"] == "model"
    assert "For now, prices are" in hdis("memo", *flags).out
    assert [role_of(request) for request in server.requests] == ["regime", "plateau", "narrator"]
