import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.memo import narrator
from hdis_services.memo.prose import Fact, check_prose
from hdis_services.plateau import language_model as plateau
from hdis_services.regime import language_model as regime
from hdis_shared.base.formats import listed
from hdis_shared.llm.question import Completion, RejectedError
from tests.support.memo_cases import BUY, CALM, POLICY, STOPPED, WAIT, assess, changed

FALLING = {
    "prices": Fact("prices are falling faster", "accelerating_down"),
    "inventory": Fact("inventory is rising", "rising"),
    "rates": Fact("interest rates are about flat", "flat"),
    "plateau": Fact("the market shows no plateau", "no"),
    "leverage": Fact("neither side has the upper hand", "balanced"),
}
DAYS = [CALM, date(2022, 6, 21), STOPPED, WAIT, date(2024, 6, 21), date(2024, 12, 20), BUY]


def prose_fault(lines, facts=FALLING):
    try:
        check_prose(lines, facts)
    except RejectedError as rejected:
        return rejected.fault
    return None


def fault(question, reply):
    verdict = question.judge(Completion(reply if isinstance(reply, str) else json.dumps(reply)))
    return verdict.fault if isinstance(verdict, RejectedError) else None


def questions(state):
    return [
        regime.question(state.signals, state.regime, POLICY.regime),
        plateau.question(state.plateau, state.signals, POLICY),
        narrator.question(state),
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Home prices continue to fall at a faster pace, while interest rates remain steady.", None),
        ("Prices are still falling, and there is no sign of a plateau in Toronto.", None),
        ("Prices are falling 3%.", "number"),
        ("Prices are falling by a half.", "number"),
        ("Prices are falling to $500,000.", "price"),
        ("Prices are falling and will recover.", "forecast"),
        ("Prices are falling, so buy now.", "advice"),
        ("Prices are falling, an opportunity.", "advice"),
        ("Prices are rising.", "signal"),
        ("Prices are falling more slowly.", "signal"),
        ("Prices are falling and the market shows a plateau.", "signal"),
        ("Prices are falling and payments are a strain.", "claim"),
        ("Prices are not falling.", "claim"),
        ("Prices are falling because of immigration.", "claim"),
        ("Prices are falling, grab a condo.", "claim"),
        ("Prices are falling, b\u0443y.", "claim"),
        ("Prices are falling!", "claim"),
        ("PRICES ARE FALLING NOW", "claim"),
        ("Prices are falling <b>", "claim"),
        ("Prices are falling and prices are falling.", "claim"),
        ("Inventory is rising.", "claim"),
        ("And now.", "empty"),
    ],
)
def test_prose(line, expected):
    assert prose_fault([line]) == expected


@pytest.mark.parametrize("rules", [1, 2])
def test_the_facts_as_given_always_pass_and_another_days_never_do(rules):
    days = [narrator.facts(assess(day, rules=rules)) for day in DAYS]
    for facts in days:
        clauses = [fact.words for fact in facts.values()]
        assert prose_fault([f"{listed(clauses[:2])}.", f"{listed(clauses[2:])}."], facts) is None
        for other in days:
            for name in (name for name in facts if not facts[name].words.startswith(other[name].words)):
                if other[name].words == "prices are still falling" and "falling" in facts[name].words:
                    continue  # true at any pace
                lines = {"prices": facts["prices"].words, name: other[name].words}
                assert prose_fault(list(lines.values()), facts) in {"signal", "claim"}


def test_under_policy_2_the_narrator_is_shown_the_signs_and_may_not_speak_of_what_they_replace():
    facts = narrator.facts(assess(BUY))
    assert set(facts) == {"prices", "supply", "rates", "turn", "leverage"}
    for claim in ("the market shows a plateau", "inventory is falling", "interest rates are falling"):
        assert prose_fault([f"{facts['prices'].words}, and {claim}."], facts) == "signal"


@pytest.mark.parametrize(
    ("changes", "claim"),
    [
        ({"signals__rates__trend": "rising", "signals__rates__policy_change": -0.25}, "interest rates are rising"),
        ({"leverage__stand_in": False, "leverage__control": "buyer_leverage"}, "buyers have room to negotiate"),
    ],
)
def test_a_label_is_not_put_into_words_that_the_figures_deny(changes, claim):
    facts = narrator.facts(changed(assess(WAIT, rules=1), signals__inventory__price_cut_pct=None, **changes))
    assert prose_fault([f"{facts['prices'].words}, and {claim}."], facts) == "signal"


@given(st.text("bcdfghklmnprstvz", min_size=2, max_size=8), st.integers(0, 7))
def test_a_stray_word_anywhere_is_refused(word, place):
    sentence = ["prices", "are", "falling", "and", "rates", "are", "flat"]
    sentence.insert(place, word)
    assert prose_fault([" ".join(sentence)]) is not None


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, None),
        ({"cycle_stage": "early_decline"}, "label"),
        ({"cycle_stage": "late_decline"}, None),
        ({"cycle_stage": "early_recovery"}, "label"),
        ({"regime": "affordability_freeze", "analogue": "1989-1996"}, "label"),
        ({"analogue": "2022-2023"}, "label"),
        ({"analogue": "1929"}, "schema"),
        ({"signals_used": ["rates.trend=rising"]}, "signal"),
        ({"signals_used": ["immigration=high"]}, "signal"),
        ({"signals_used": []}, "schema"),
        ({"action": "BUY_SELECTIVE"}, "schema"),
    ],
)
def test_regime_labels_must_fit_the_signals(fields, expected):
    state = changed(assess(BUY), signals__affordability__state="re_entry")
    assert state.regime.cycle_stage == "plateau"
    sound = state.regime.model_dump(exclude={"source", "reason"}) | {"signals_used": ["momentum.trend=flat"]}
    assert fault(questions(state)[0], sound | fields) == expected


def test_a_cautious_stage_must_still_be_true():
    """SmolLM2 gave this reply with prices 8% below their peak, which is past an early decline."""
    reply = {
        "regime": "rate_shock_correction",
        "cycle_stage": "early_decline",
        "analogue": "2022-2023",
        "signals_used": ["rates.trend=rising", "affordability.state=frozen"],
        "confidence": "low",
    }
    question = questions(assess(date(2022, 2, 22)))[0]
    assert fault(question, reply) == "label"
    assert fault(question, reply | {"cycle_stage": "mid_decline"}) is None


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, None),
        ({"quality": "forming"}, "label"),
        ({"downside_risk": "medium"}, "label"),
        ({"upside_risk": "high"}, "label"),
        ({"break_risks": ["rates_rise"]}, "signal"),
        ({"break_risks": []}, "label"),
        ({"break_risks": ["war"]}, "schema"),
    ],
)
def test_quality_is_never_bolder_than_the_rules(fields, expected):
    state = changed(assess(WAIT), plateau__quality__break_risks=("prices_slip",))
    sound = state.plateau.quality.model_dump(exclude={"source", "reason"})
    assert fault(questions(state)[1], sound | fields) == expected


@given(st.text() | st.sampled_from(["null", "[]", "{}", '{"lines": []}', '{"lines": [1]}', "[" * 9999]))
def test_arbitrary_text_is_rejected_and_never_raises(text):
    assert all(fault(question, text) for question in questions(assess(WAIT)))


def test_schemas_are_strict_and_hold_no_pattern():
    for question in questions(assess(WAIT)):
        assert question.schema["additionalProperties"] is False
        assert question.schema["required"] == list(question.schema["properties"])
        assert "pattern" not in json.dumps(question.schema)  # llama.cpp stops enforcing a schema it cannot compile
