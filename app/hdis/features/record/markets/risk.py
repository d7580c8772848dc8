"""What the risk models said in each month of each market, beside what the price then did."""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hdis.features.record.markets.judged import JudgedMarket
from hdis.features.record.markets.model import RiskScore, SaidAndFell, ScoredModel
from hdis.features.record.progress import progress
from hdis.features.record.yardstick import HORIZON, MOVE, RISK_FROM, RISK_HISTORY, RISK_HORIZONS
from hdis_services.montecarlo import SHARES, RiskQuestion, Said, baseline_says, precedents_say
from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.frozen import settle
from hdis_shared.data.dataset import Floats, Ints
from hdis_shared.data.library import Library
from hdis_shared.data.series import PRICES
from hdis_shared.model.assessment import need
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook.precedents import what_followed
from hdis_shared.rulebook.turn import Flags

LibraryOn = Callable[[date], Library]
_QUESTION = RiskQuestion(RISK_HORIZONS, -MOVE, HORIZON)
_BANDS = (0, 0.1, 0.2, 0.4, 0.6, np.inf)  # of the odds that were given


class _Months(NamedTuple):
    """An entry for each month of each market that is scored."""

    market: Ints
    place: Ints  # in that market's prices
    month: Ints
    slope: Floats
    volatility: Floats
    changes: Floats  # a column for each horizon; NaN until it is over
    fell: Floats  # 1 or 0; NaN until the two years are over

    def only(self, kept: Flags | Ints) -> "_Months":
        return _Months._make(column[kept] for column in self)


def score_risk(
    all_judged: Sequence[JudgedMarket], library_on: LibraryOn, policy: Policy
) -> dict[ScoredModel, RiskScore]:
    """Both models on the same months: those with enough precedents known. Empty if there is none."""
    if not library_on(date.max).histories:
        return {}
    each = (_months(number, judged) for number, judged in enumerate(all_judged))
    months = _Months._make(map(np.concatenate, zip(*each, strict=True)))
    scored, parts = [], []
    for month in progress(np.unique(months.month).tolist(), "Risk models"):
        rows, day = (
            np.flatnonzero(months.month == month),
            default_release(PRICES[0], month_start(month), policy.release),
        )
        prices = [all_judged[months.market[row]].price[: months.place[row] + 1] for row in rows]
        if (followed := what_followed(library_on(day), prices, day, need(policy.precedents))) is not None:
            scored.append(rows)
            parts.append(precedents_say(followed, _QUESTION, policy))
    if not scored:
        return {}
    months, method = months.only(np.concatenate(scored)), policy.montecarlo
    # With no listings there is no plateau score to choose the baseline's drift, so the slope chooses it.
    falling = months.slope < -policy.plateau.slope_band
    drifts = np.where(falling, method.weak_drift, method.strong_drift)
    return {
        "precedents": _score(Said._make(map(np.concatenate, zip(*parts, strict=True))), months, falling),
        "baseline": _score(baseline_says(drifts, months.volatility, _QUESTION, policy), months, falling),
    }


def _months(number: int, judged: JudgedMarket) -> _Months:
    price, first = judged.price, judged.history.first
    places = np.flatnonzero(judged.priced[: price.size - min(RISK_HORIZONS)])
    places = places[(places >= RISK_HISTORY - 1) & (first + places >= month_of(RISK_FROM))]
    later = np.append(price, np.full(max(RISK_HORIZONS), np.nan))[places[:, None] + RISK_HORIZONS]
    return _Months(
        market=np.full(places.size, number),
        place=places,
        month=first + places,
        slope=judged.turns.slope[places],
        volatility=_volatility(judged, places),
        changes=later / price[places, None] - 1,
        fell=np.where(places + HORIZON < price.size, judged.further_fall[places] < -MOVE, np.nan),
    )


def _volatility(judged: JudgedMarket, places: Ints) -> Floats:
    """A month's, from the changes up to each place."""
    step = judged.history.step
    changes, counts = judged.price[step::step] / judged.price[:-step:step] - 1, places // step
    sums, squares = np.cumsum(changes)[counts - 1], np.cumsum(changes**2)[counts - 1]
    deviation: Floats = np.sqrt(np.maximum(0, squares - sums**2 / counts) / (counts - 1) / step)
    return deviation


def _score(said: Said, months: _Months, falling: Flags) -> RiskScore:
    known = ~np.isnan(months.changes)
    misses = months.changes[:, :, None] - said.changes
    pinball = np.maximum(misses * SHARES, misses * np.subtract(SHARES, 1)).mean(axis=2)

    def by_horizon(values: Floats | Flags, among: Flags = known) -> dict[str, float | None]:
        return {str(horizon): _mean(values[:, at][among[:, at]]) for at, horizon in enumerate(RISK_HORIZONS)}

    over = ~np.isnan(months.fell)
    chance, fell = said.chance_of_fall[over], months.fell[over]
    bands = ((chance >= low) & (chance < high) for low, high in pairwise(_BANDS))
    return RiskScore(
        months=dict(zip(map(str, RISK_HORIZONS), known.sum(axis=0).tolist(), strict=True)),
        below_p10=by_horizon(misses[..., 0] < 0),
        below_p25=by_horizon(misses[..., 1] < 0),
        below_p10_falling=by_horizon(misses[..., 0] < 0, known & falling[:, None]),
        pinball=by_horizon(pinball),
        said_fall=_mean(chance),
        fell=_mean(fell),
        bands=tuple(
            SaidAndFell(months=int(band.sum()), said_fall=need(_mean(chance[band])), fell=need(_mean(fell[band])))
            for band in bands
            if band.any()
        ),
    )


def _mean(values: Floats | Flags) -> float | None:
    return settle(values.mean()) if values.size else None
