import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdis_services.decision.table import Scores, match_row
from hdis_shared.model.decision import RANK, is_buy
from tests.support.markets import POLICY_1

BEST = Scores(probability=1.0, leverage=1.0, p25=-0.02, binding=True, tolerance=0.08, rms=0.9)
STEP = 1e-6
unit = st.floats(0, 1)
scores = st.builds(Scores, unit, unit, st.floats(-1, 0.2), st.booleans(), unit, st.floats(-1, 1))


@pytest.mark.parametrize(
    ("changes", "row", "action"),
    [
        ({}, 7, "BUY_HIGH_CONVICTION"),
        ({"probability": 0.55 - STEP}, 1, "WAIT"),
        ({"probability": 0.55}, 6, "BUY_SELECTIVE"),
        ({"p25": -0.08 - STEP}, 2, "WAIT_OR_RENT"),
        ({"p25": -0.08}, 7, "BUY_HIGH_CONVICTION"),
        ({"p25": -0.5, "binding": False}, 7, "BUY_HIGH_CONVICTION"),
        ({"leverage": 0.60 - STEP}, 3, "WAIT"),
        ({"leverage": 0.60}, 6, "BUY_SELECTIVE"),
        ({"rms": -0.20}, 5, "WAIT"),
        ({"rms": -0.20 + STEP}, 4, "PREPARE"),
        ({"rms": 0.20 - STEP}, 4, "PREPARE"),
        ({"rms": 0.20}, 6, "BUY_SELECTIVE"),
        ({"probability": 0.65, "leverage": 0.65, "rms": 0.35}, 7, "BUY_HIGH_CONVICTION"),
        ({"probability": 0.65 - STEP}, 6, "BUY_SELECTIVE"),
        ({"leverage": 0.65 - STEP}, 6, "BUY_SELECTIVE"),
        ({"rms": 0.35 - STEP}, 6, "BUY_SELECTIVE"),
        ({"leverage": 0.1 * 6 - 1e-16}, 6, "BUY_SELECTIVE"),  # float noise is not a miss
        # The first match wins.
        ({"probability": 0, "p25": -0.5, "leverage": 0, "rms": -1}, 1, "WAIT"),
        ({"p25": -0.5, "leverage": 0, "rms": -1}, 2, "WAIT_OR_RENT"),
        ({"leverage": 0, "rms": -1}, 3, "WAIT"),
    ],
)
def test_rows_and_their_boundaries(changes, row, action):
    assert match_row(BEST._replace(**changes), POLICY_1)[:2] == (row, action)


@given(scores)
def test_some_row_always_matches(any_scores):
    assert match_row(any_scores, POLICY_1).number in range(1, 8)


@given(scores, st.sampled_from(["probability", "leverage", "p25", "tolerance", "rms"]), unit)
def test_more_risk_is_never_bolder(before, field, worse_by):
    after = before._replace(**{field: getattr(before, field) - worse_by})
    assert RANK[match_row(after, POLICY_1).action] <= RANK[match_row(before, POLICY_1).action]


@given(st.floats(-1, 1), st.sampled_from([{"probability": 0.54}, {"leverage": 0.59}, {"p25": -0.081}]))
def test_no_regret_score_passes_a_gate(rms, gate):
    assert RANK[match_row(BEST._replace(rms=rms, **gate), POLICY_1).action] == RANK["WAIT"]


@given(scores)
def test_a_binding_simulation_blocks_but_never_causes_a_buy(any_scores):
    if is_buy(match_row(any_scores._replace(binding=True), POLICY_1).action):
        assert is_buy(match_row(any_scores._replace(binding=False), POLICY_1).action)
