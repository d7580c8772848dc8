"""How well it values: each later sale from earlier ones alone, by the steps that a buyer's own valuation takes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

import numpy as np

from hdis_services.journey.value.adjust import appraise
from hdis_services.journey.value.benchmark import Benchmark, market_moves
from hdis_services.journey.value.likeness import (
    FEWEST,
    Neighbours,
    as_an_agent_sees,
    nearest,
    ranked,
    unlikeness,
)
from hdis_services.journey.value.table import Floats, SalesTable, in_order, table_of
from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import day_name
from hdis_shared.data.places import HOME_TYPES, HomeType
from hdis_shared.property.sales import DEAR, Estimate, Likeness, Sale, Trial, ValuationScore

AGENTS_LIST = 10
FEWEST_SCORED = 30  # in a part of the sales that has a score of its own
BenchmarkOf = Callable[[int], Benchmark | None]  # as it stood when the home in this row sold
_AT_ONCE = 250  # homes


def _appraised(
    homes: SalesTable, sales: SalesTable, near: Neighbours, benchmark_of: BenchmarkOf | None
) -> Iterator[Floats]:
    """For each home with enough comparables: its row, price, estimate, low, high and value by price per square foot."""
    enough = np.flatnonzero((near.rings >= 0).sum(axis=1) >= FEWEST)
    for start in range(0, len(enough), _AT_ONCE):
        at = enough[start : start + _AT_ONCE]
        some, theirs = homes[at], Neighbours(near.rows[at], near.gaps[at], near.rings[at])
        pool = sales[theirs.rows]
        benchmarks = (benchmark_of and benchmark_of(row) for row in some.row.tolist())
        found = appraise(some, pool, theirs, np.array(list(map(market_moves, benchmarks, some.day, pool.day))))
        per_foot = np.where(found.weights > 0, np.take_along_axis(pool.log_price - pool.size, found.taken, 1), np.nan)
        sized, simple = ~np.isnan(per_foot).all(axis=1), np.full(len(some), np.nan)
        simple[sized] = np.exp(np.nanmedian(per_foot[sized], axis=1) + some.size[sized])
        yield np.column_stack([some.row, np.exp(some.log_price), found.estimate, found.low, found.high, simple])


def value_all(
    homes: SalesTable, sales: SalesTable, weights: Likeness, benchmark_of: BenchmarkOf | None = None
) -> Floats:
    near = nearest(homes, sales, partial(unlikeness, weights=weights))
    return np.concatenate([np.empty((0, 6)), *_appraised(homes, sales, near, benchmark_of)])


def value_from_a_list(
    homes: SalesTable, sales: SalesTable, weights: Likeness, benchmark_of: BenchmarkOf | None = None
) -> Floats:
    """As a buyer would: from ten sales and nothing else. An agent's list has no coordinates."""
    chosen = nearest(homes, sales, as_an_agent_sees, AGENTS_LIST)
    listed = replace(sales[chosen.rows], north=np.full(chosen.rows.shape, np.nan))
    gaps = np.where(chosen.rings >= 0, unlikeness(homes[:, None], listed, weights), np.inf)
    return np.concatenate([np.empty((0, 6)), *_appraised(homes, sales, ranked(chosen.rows, gaps), benchmark_of)])


def score(results: Floats) -> ValuationScore:
    _, price, estimate, low, high, _ = results.T
    return ValuationScore(
        count=len(results),
        median_error=np.median(np.abs(estimate / price - 1)),
        coverage=np.mean((low <= price) & (price <= high)),
        range_width=np.median((high - low) / estimate),
    )


def _by_kind(results: Floats, sales: Sequence[Sale]) -> dict[HomeType, ValuationScore]:
    kinds = np.array([sales[int(row)].home_type or "" for row in results[:, 0]])
    return {kind: score(results[kinds == kind]) for kind in HOME_TYPES if (kinds == kind).sum() >= FEWEST_SCORED}


def try_out(
    sales: Sequence[Sale],
    start: date,
    weights: Likeness,
    benchmark_for: Callable[[Sale], Benchmark | None] | None = None,
) -> Trial:
    sales = in_order(sales)
    table = table_of(sales)
    later = table[table.day >= start.toordinal()]
    benchmark_of = (lambda row: benchmark_for(sales[row])) if benchmark_for else None
    results = value_all(later, table, weights, benchmark_of)
    if not len(results):
        span = f"These sales run from {day_name(sales[0].date)} to {day_name(sales[-1].date)}"
        raise UserError(
            f"No sale from {day_name(start)} on has {FEWEST} earlier comparables. {span}: choose a day in between."
        )
    from_ten = value_from_a_list(later, table, weights, benchmark_of)
    simple = np.abs(results[:, 5] / results[:, 1] - 1)
    simple, dear = simple[~np.isnan(simple)], results[results[:, 1] > DEAR]
    scored = (sales[int(row)] for row in results[:, 0])
    return Trial(
        **dict(score(results)),
        test_from=start,
        skipped=len(later) - len(results),
        price_per_square_foot=np.median(simple) if simple.size else None,
        ten_comparables=score(from_ten),
        by_kind=_by_kind(results, sales),
        ten_comparables_by_kind=_by_kind(from_ten, sales),
        dearest=score(dear) if len(dear) >= FEWEST_SCORED else None,
        likeness=weights,
        estimates=tuple(
            Estimate(**dict(sale), estimate=estimate, low=low, high=high)
            for sale, (estimate, low, high) in zip(scored, results[:, 2:5].round().tolist(), strict=True)
        ),
    )
