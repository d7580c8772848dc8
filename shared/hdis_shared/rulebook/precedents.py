"""Finds the past markets most like this one. Decisions and `hdis evidence` both read them from here."""

import base64
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hdis_shared.base.dates import month_of
from hdis_shared.data.dataset import Floats, Ints
from hdis_shared.data.library import CountryHistory, Library, country_name
from hdis_shared.model.precedents import QUARTERS_AFTER, Precedent, PrecedentBasis, Precedents
from hdis_shared.policy.schema import PrecedentPolicy

LOOKS_BACK = (6, 12, 36)  # months
NAMED = 5
_UNIT = 1e-4  # of a packed change in log price
_QUARTERS_BEFORE = LOOKS_BACK[-1] // 3
_CENTRED_2X4 = np.array([0.5, 1, 1, 1, 0.5]) / 4


class _Pool(NamedTuple):
    """Every quarter with enough history on both sides, country by country and in order."""

    codes: tuple[str, ...]
    country: Ints  # a place in `codes`
    month: Ints  # in which the quarter begins
    traits: Floats  # a row for each of the four
    changes: Floats  # a row for each quarter: what followed


def find_precedents(library: Library, price: Floats, day: date, method: PrecedentPolicy) -> Precedents | None:
    """`price` is monthly, adjusted for season, and ends now. None if it or the library is too short."""
    pool = _pool(library, method.inflation)
    if pool is None or price.size <= LOOKS_BACK[-1] or (known := _known(pool, day, method)).size < method.count:
        return None
    (chosen,) = _nearest(pool, known, [price], method)
    return Precedents(basis=_basis(pool, chosen, known.size, library.synthetic), packed=pack(pool.changes[chosen]))


def what_followed(library: Library, prices: Sequence[Floats], day: date, method: PrecedentPolicy) -> Floats | None:
    """For many markets on one day: the change in log price, by market, precedent and later quarter."""
    pool = _pool(library, method.inflation)
    if pool is None or (known := _known(pool, day, method)).size < method.count:
        return None
    followed: Floats = pool.changes[np.array(list(_nearest(pool, known, prices, method)))]
    return followed


def _known(pool: _Pool, day: date, method: PrecedentPolicy) -> Ints:
    months_over = month_of(day + timedelta(days=1))
    return np.flatnonzero(pool.month + 3 * (1 + QUARTERS_AFTER) + method.known_after_months <= months_over)


def _nearest(pool: _Pool, known: Ints, prices: Sequence[Floats], method: PrecedentPolicy) -> Iterator[Ints]:
    scales = np.array(
        [[method.scale_6_months], [method.scale_12_months], [method.scale_36_months], [method.scale_fall]]
    )
    traits = pool.traits.take(known, axis=1) / scales
    for price in prices:
        now = _traits(np.log(price), LOOKS_BACK)[:, -1:] / scales
        distance = np.square(traits - now).sum(axis=0).round(9)
        close = np.flatnonzero(distance <= np.partition(distance, method.count - 1)[method.count - 1])
        yield known[close[np.argsort(distance[close], kind="stable")[: method.count]]]


def _traits(logs: Floats, steps: tuple[int, ...]) -> Floats:
    """The change over each number of steps and the fall from the running peak, from the longest step on."""
    start = steps[-1]
    changes = [logs[start:] - logs[start - step : -step] for step in steps]
    return np.stack([*changes, (logs - np.maximum.accumulate(logs))[start:]])


def _logs(history: CountryHistory, inflation: float) -> Floats:
    """Without the season, and with the same inflation for every time and place."""
    logs = np.log(history.prices)
    gaps = logs[2:-2] - np.convolve(logs, _CENTRED_2X4, "valid")
    factors = np.array([np.median(gaps[(place + 2) % 4 :: 4]) for place in range(4)])
    quarter = np.arange(logs.size)
    adjusted: Floats = logs - (factors - factors.mean())[quarter % 4] + inflation * quarter / 4
    return adjusted


@lru_cache(16)
def _pool(library: Library, inflation: float) -> _Pool | None:
    codes = tuple(sorted({history.country for history in library.histories}))
    country, month, traits, changes = [], [], [], []
    for history in library.histories:
        quarters = np.arange(_QUARTERS_BEFORE, history.prices.size - QUARTERS_AFTER)
        if quarters.size:
            logs = _logs(history, inflation)
            country.append(np.full(quarters.size, codes.index(history.country)))
            month.append(history.first + 3 * quarters)
            traits.append(_traits(logs, tuple(months // 3 for months in LOOKS_BACK))[:, : quarters.size])
            changes.append(logs[quarters[:, None] + 1 + np.arange(QUARTERS_AFTER)] - logs[quarters, None])
    if not country:
        return None
    return _Pool(codes, np.concatenate(country), np.concatenate(month), np.hstack(traits), np.vstack(changes))


def _basis(pool: _Pool, chosen: Ints, known: int, synthetic: bool) -> PrecedentBasis:
    _, firsts = np.unique(pool.country[chosen], return_index=True)
    in_order = np.sort(chosen)
    apart = (np.diff(pool.country[in_order]) != 0) | (np.diff(pool.month[in_order]) > 3 * QUARTERS_AFTER)
    return PrecedentBasis(
        count=chosen.size,
        chosen_from=known,
        countries=firsts.size,
        episodes=1 + int(apart.sum()),
        first_quarter=_quarter(int(pool.month[chosen].min())),
        last_quarter=_quarter(int(pool.month[chosen].max())),
        synthetic=synthetic,
        nearest=tuple(_named(pool, int(at)) for at in chosen[np.sort(firsts)[:NAMED]]),
    )


def _named(pool: _Pool, at: int) -> Precedent:
    code, followed = pool.codes[pool.country[at]], np.expm1(np.append(0, pool.changes[at])).round(4) + 0.0
    return Precedent(
        country=country_name(code),
        code=code,
        quarter=_quarter(int(pool.month[at])),
        fall_from_peak=round(float(np.expm1(pool.traits[-1, at])), 4) + 0.0,
        low=float(followed.min()),
        low_months=3 * int(followed.argmin()),
        after_five_years=float(followed[-1]),
    )


def _quarter(month: int) -> str:
    return f"{month // 12}-Q{month % 12 // 3 + 1}"


def pack(changes: Floats) -> str:
    """`changes` has a row for each precedent: its log price in each later quarter, less that of its own."""
    return base64.b64encode((changes / _UNIT).round().clip(-32_767, 32_767).astype("<i2").tobytes()).decode()


def unpack(packed: str) -> Floats:
    changes: Floats = np.frombuffer(base64.b64decode(packed), "<i2").reshape(-1, QUARTERS_AFTER) * _UNIT
    return changes
