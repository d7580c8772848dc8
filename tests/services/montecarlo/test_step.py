import subprocess
import sys

import jax.monitoring
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis_services.montecarlo.scenario import drift_for, scenario_for
from hdis_services.montecarlo.step import compilations, prepare, quantiles, simulate, simulations_run
from hdis_shared.policy.loading import override
from tests.support.markets import RELEASE_2
from tests.support.sample_buyers import POLICY, assess

RULES = POLICY.montecarlo
RUN = """
import sys, threading
from pathlib import Path
from hdis_services.montecarlo import outcomes, scenario, step
from hdis_shared.policy.loading import default_policy
assert "jax" not in sys.modules
import jax.monitoring
events = []
jax.monitoring.register_event_listener(lambda name, **_: events.append(name))
policy = default_policy()
threads = [threading.Thread(target=step.prepare, args=(policy, Path(sys.argv[1]))) for _ in range(2)]
[thread.start() for thread in threads]
[thread.join() for thread in threads]
print(outcomes.outcome(scenario.Scenario(scenario.dice_for("stress", policy.montecarlo), 0, 0.01, 0.6)))
print(step.compilations(), events.count("/jax/compilation_cache/cache_hits"))
"""


def edited(probability=1.0, leverage=0.7, **momentum):
    state = assess(brief=True)
    signals = state.signals.model_copy(update={"momentum": state.signals.momentum.model_copy(update=momentum)})
    return state.model_copy(
        update={
            "signals": signals,
            "plateau": state.plateau.model_copy(update={"probability": probability}),
            "leverage": state.leverage.model_copy(update={"score": leverage}),
        }
    )


@pytest.mark.parametrize(("probability", "drift"), [(0.70, 0.0005), (0.69, 0), (0.55, 0), (0.54, -0.002)])
def test_drift(probability, drift):
    assert drift_for(probability, RULES) == drift


@pytest.mark.parametrize(
    ("probability", "leverage", "binding"), [(0.5, 0.55, True), (0.49, 1, False), (1, 0.549, False)]
)
def test_the_downside_always_binds_but_under_older_policies(probability, leverage, binding):
    assert simulate(edited(probability, leverage), POLICY).montecarlo.binding
    assert simulate(edited(probability, leverage), RELEASE_2).montecarlo.binding is binding


def test_only_the_baseline_is_capped_and_only_the_stress_model_remembers():
    momentum = edited(volatility=0.02, autocorrelation=1.0, slope=-0.01).signals.momentum
    assert scenario_for("baseline", 0.6, momentum, RULES)[1:] == (0, 0.012, 0, 0)
    assert scenario_for("stress", 0.6, momentum, RULES)[1:] == (0, 0.02, RULES.persistence_cap, -0.01)


@settings(max_examples=20)
@given(st.floats(0, 1), st.floats(0, 0.03), st.floats(-1, 1), st.floats(-0.03, 0.03))
def test_outcomes_are_ordered_and_a_weaker_plateau_never_looks_safer(probability, volatility, autocorrelation, slope):
    momentum = {"volatility": volatility, "autocorrelation": autocorrelation, "slope": slope}
    weaker, best = (simulate(edited(p, **momentum), POLICY).montecarlo for p in (probability, 1.0))
    for model in ("baseline", "stress"):
        result = getattr(weaker, model)
        assert -1 <= result.p10 <= result.p25 <= result.median
        assert result.p25 <= getattr(best, model).p25
        assert result.p95_deepest_fall <= result.mean_deepest_fall <= 0


def test_last_month_is_simulated_and_brief_leaves_out_only_explanations():
    full, brief = assess(), assess(brief=True)
    assert full.last_month.montecarlo.baseline != full.montecarlo.baseline
    skipped = dict.fromkeys(("rent_vs_buy", "at_horizon", "perfect_plateau_p25"))
    assert all(getattr(full.montecarlo, name) is not None for name in skipped)
    no_band = {"precedents": full.montecarlo.precedents.model_copy(update={"lows": ()})}
    assert brief.montecarlo == full.montecarlo.model_copy(update=skipped | no_band)


def test_the_horizon_moves_nothing_that_decides():
    short, long = assess(horizon_years=2), assess(horizon_years=20)
    assert (short.montecarlo.chosen, short.regret) == (long.montecarlo.chosen, long.regret)
    fixed = assess(horizon_years=2, risk_model="baseline")
    assert (fixed.montecarlo.at_horizon.p10, fixed.montecarlo.at_horizon.p25) == quantiles(
        fixed, POLICY, "baseline", 24
    )


def test_quantiles_come_from_the_decisions_own_paths():
    state = assess()
    assert quantiles(state, POLICY, "stress", 60) == (state.montecarlo.stress.p10, state.montecarlo.stress.p25)


def test_negative_equity_is_the_buyers_own():
    chances = [
        assess(price=500_000, down_payment=d).montecarlo.stress.chance_of_negative_equity for d in (25e3, 1e5, 5e5)
    ]
    assert chances[0] > chances[1] > chances[2] == 0


def test_buyers_share_simulations_and_nothing_recompiles():
    for model in ("baseline", "stress"):
        assess(risk_model=model)
    events, before = [], (simulations_run(), compilations())

    def listen(name, *_, **__):
        events.append(name)

    jax.monitoring.register_event_duration_secs_listener(listen)
    try:
        for n in range(1, 51):
            assess(price=4e5 + n * 9_000, cash=9e4, mortgage_rate=3 + n / 10, horizon_years=n, risk_model="stress")
        assert (simulations_run(), compilations()) == before
        assess(brief=True, policy=override(POLICY, {"montecarlo": {"seed": 987, "paths": 20_000}}))
    finally:
        jax.monitoring.clear_event_listeners()
    assert (simulations_run(), events) == (before[0] + 3, [])


@pytest.mark.slow
def test_processes_agree_whether_the_cache_is_empty_full_or_damaged(tmp_path):
    def run(cache):
        done = subprocess.run([sys.executable, "-c", RUN, cache], capture_output=True, text=True, check=True)
        assert "cache" not in done.stderr
        return done.stdout.splitlines()

    answer, counts = run(tmp_path)
    assert counts == "1 0"
    assert run(tmp_path) == [answer, "1 3"]
    entries = list((tmp_path / "jax").iterdir())
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:100])
    assert run(tmp_path) == [answer, "1 0"]
    assert run(tmp_path) == [answer, "1 3"]  # the damaged entries were written anew


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, capsys):
    (tmp_path / "file").touch()
    before = assess().montecarlo
    prepare(POLICY, tmp_path / "file" / "cache")
    assert (assess().montecarlo, capsys.readouterr().err) == (before, "")
