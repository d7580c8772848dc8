import math
from statistics import NormalDist

import jax
import numpy as np
import pytest
from jax.extend.random import threefry_2x32

from hdis_services.montecarlo import tiles
from hdis_services.montecarlo.outcomes import negative_equity, ordered_prices, outcome, spread, sweep
from hdis_services.montecarlo.scenario import Scenario, dice_for
from hdis_services.montecarlo.threefry import threefry
from hdis_shared.mortgage.payments import balance_factors
from hdis_shared.policy.loading import default_policy
from tests.support import numpy_montecarlo

BASELINE, STRESS = (dice_for(model, default_policy().montecarlo) for model in ("baseline", "stress"))
CALM = BASELINE._replace(shocks=tuple(shock._replace(chance=0.0) for shock in BASELINE.shocks))
MANY = 100_000
MARKETS = {
    "baseline": Scenario(BASELINE._replace(paths=MANY), -0.002, 0.012),
    "stress": Scenario(STRESS._replace(paths=MANY), 0.0005, 0.014, 0.7, -0.008),
}


def by_month(tile):
    return np.asarray(tile, float).swapaxes(0, 1).reshape(tile.shape[1], -1)


@pytest.mark.parametrize(
    ("drift", "quantiles", "loss"),
    [
        (0.0005, (-0.108, -0.050, 0.017), 0.43),
        (0, (-0.133, -0.076, -0.013), 0.55),
        (-0.002, (-0.229, -0.18, -0.123), 0.91),
    ],
)
def test_the_methods_table(drift, quantiles, loss):
    result = outcome(Scenario(BASELINE._replace(paths=200_000), drift, 0.012))
    assert (result.p10, result.p25, result.median) == pytest.approx(quantiles, abs=0.004)
    assert result.chance_of_loss == pytest.approx(loss, abs=0.01)


@pytest.mark.parametrize("model", MARKETS)
def test_the_kernel_agrees_with_numpy_within_sampling_error(model):
    market = MARKETS[model]
    small = market._replace(dice=market.dice._replace(paths=MANY // 50))
    runs = [numpy_montecarlo.outcome(small, seed) for seed in range(200)]  # enough to know their own scatter
    result = outcome(market)
    assert {run.pop("worst_tenth_shock") for run in runs} == {result.worst_tenth_shock}
    for name in runs[0]:
        values = [float(run[name]) for run in runs]
        error = np.std(values, ddof=1) * math.sqrt(1 / 200 + 1 / 50)
        assert getattr(result, name) == pytest.approx(np.mean(values), abs=4 * error), name


@pytest.mark.parametrize("model", MARKETS)
def test_other_months_and_negative_equity_agree_with_numpy(model):
    market = MARKETS[model]
    prices = numpy_montecarlo.prices(market, 1, 130)
    error = 4 * math.sqrt(2 * 0.25 / MANY)  # of the difference between two shares
    for month in (1, 12, 24, 60, 61, 130):
        result = spread(market, month)
        for share, change in ((0.10, result.p10), (0.25, result.p25), (0.50, result.median)):
            assert np.mean(prices[month - 1] < 1 + change) == pytest.approx(share, abs=error), month
    for loan, years in ((0.988, 25), (0.8, 25), (0.97, 3), (0, 25)):
        under = (prices[:60] < loan * balance_factors(4.5, years, 60)[:, None]).any(axis=0)
        assert negative_equity(market, loan, 4.5, years) == pytest.approx(under.mean(), abs=error)


@pytest.mark.parametrize(("persistence", "start"), [(0, 0), (0.7, -0.01), (-0.4, 0.01)])
def test_with_no_shocks_the_log_price_is_the_closed_forms_normal(persistence, start):
    market = Scenario(CALM._replace(paths=MANY), 0.0005, 0.008, persistence, start)
    fading = persistence ** np.arange(1, 61)
    mean = np.sum(np.log1p(0.0005 + start * fading) - 0.008**2 * (1 - fading**2) / 2)
    deviation = market.innovation * math.sqrt(np.sum(((1 - fading) / (1 - persistence)) ** 2))
    law, result = NormalDist(mean, deviation), outcome(market)
    for share, change in ((0.10, result.p10), (0.25, result.p25), (0.50, result.median)):
        assert law.cdf(math.log1p(change)) == pytest.approx(share, abs=0.006)
    assert result.chance_of_loss == pytest.approx(law.cdf(0), abs=0.006)
    assert result.worst_tenth_shock is None


@pytest.mark.parametrize("month", [1, 59, 60, 61, 600])
def test_with_no_noise_the_price_compounds_exactly(month):
    expected = np.prod(1 - 0.002 + 0.01 * 0.95 ** np.arange(1, month + 1))
    assert ordered_prices(Scenario(CALM, -0.002, 0, 0.95, 0.01), month)[[0, -1]] == pytest.approx(expected, rel=1e-5)


def test_a_lone_shock_has_its_stated_chance_and_effect_and_replaces_the_drift():
    shocks = tuple(s if s.name == "recession" else s._replace(chance=0.0) for s in BASELINE.shocks)
    prices = ordered_prices(Scenario(BASELINE._replace(shocks=shocks, paths=MANY), 0.001, 0), 60)
    assert np.mean(prices < 1.001**60 - 1e-4) == pytest.approx(0.08, abs=0.003)
    assert np.quantile(prices, 0.03) == pytest.approx(0.88 * 1.001**48, rel=1e-5)


def test_shocks_keep_their_rate_across_words_and_tiles():
    under_way = np.concatenate([~np.isnan(by_month(tiles.draws(STRESS, first, 0).shock)) for first in (0, 60)]).mean(
        axis=1
    )
    months = np.arange(1, 121)
    expected = 1 - np.prod([(1 - s.chance) ** np.minimum(months, s.months) for s in STRESS.shocks], axis=0)
    assert under_way == pytest.approx(expected, abs=0.015)


def test_threefry_is_jaxs():
    key, counters = np.array([7, 2**32 - 1], np.uint32), np.arange(64, dtype=np.uint32) * 67_108_859
    ours = jax.jit(threefry)(tuple(key), counters[:32], counters[32:])
    assert np.array_equal(np.concatenate(ours), threefry_2x32(key, counters))


def test_the_noise_is_standard_normal_and_no_draw_follows_from_its_neighbour():
    noise, later, beside = (by_month(tiles.draws(BASELINE, *at).noise) for at in ((0, 0), (60, 0), (0, 10_000)))
    for z in (-3, -2, -1, 0, 1, 2, 3):
        share = NormalDist().cdf(z)
        assert np.mean(noise < z) == pytest.approx(share, abs=4 * math.sqrt(share * (1 - share) / noise.size))
    for a, b in ((noise[1:], noise[:-1]), (noise[:, ::2], noise[:, 1::2]), (noise, later), (noise, beside)):
        assert abs(np.mean(a * b)) < 4 / math.sqrt(a.size)
        assert np.mean(a**2 * b**2) == pytest.approx(1, abs=0.03)


def test_more_paths_extend_the_same_ones():
    few, more = (tiles.run(Scenario(STRESS._replace(paths=n), 0, 0.01), tiles.PEAK) for n in (10_000, 12_345))
    assert len(more.price) == more.struck.shape[1] == 12_345
    assert np.array_equal(more.price[:10_000], few.price)


def test_an_odd_small_tile_works():
    market = Scenario(CALM._replace(paths=1_001, months=25), -0.002, 0)
    assert ordered_prices(market, 30) == pytest.approx(np.full(1_001, 0.998**30), rel=1e-5)
    assert outcome(market).mean_deepest_fall == pytest.approx(0.998**25 - 1, abs=1e-4)


def test_wild_noise_loses_no_more_than_everything():
    result = outcome(Scenario(STRESS, 0, 0.5, 0.5))
    assert (result.p10, result.p95_deepest_fall) == (-1, -1)


def test_a_sweep_gives_each_markets_own_outcome():
    markets = [Scenario(BASELINE, -0.002, 0.012), Scenario(STRESS, 0, 0.01, 0.5), Scenario(BASELINE, 0, 0.004)]
    assert sweep(markets) == [outcome(market) for market in markets]
