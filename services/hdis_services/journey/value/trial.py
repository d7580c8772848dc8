"""How well it values: each later sale from earlier ones alone, beside a simpler rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from hdis_services.journey.value.adjust import MOST_COMPARABLES, appraise
from hdis_services.journey.value.likeness import FEWEST, POOL, nearest, unlikeness
from hdis_services.journey.value.table import Floats, Ints, Table, in_order, table_of
from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import day_name
from hdis_shared.property.sales import Estimate, Likeness, Sale, Score, Trial

AGENTS_LIST = 10
_AGENTS_CHOICE = Likeness(distance=0.8, size=0.05, lot=0, age=0, recency=0.15)  # mostly what sold close by
_AT_ONCE = 250  # homes


def _batches(homes: Table, sales: Table, weights: Likeness, most: int) -> Iterator[tuple[Table, Ints, Floats]]:
    """Homes that have enough comparables, with those."""
    for start in range(0, len(homes), _AT_ONCE):
        some = homes[start : start + _AT_ONCE]
        rows, gaps = nearest(some, sales, weights, most)
        enough = np.isfinite(gaps).sum(axis=1) >= FEWEST
        if enough.any():
            yield some[enough], rows[enough], gaps[enough]


def _results(homes: Table, pool: Table, gaps: Floats) -> Floats:
    """For each home: its row, price, estimate, low and high, and its value by price per square foot."""
    found = appraise(homes, pool, gaps)
    top = slice(None), slice(MOST_COMPARABLES)
    per_foot = np.where(np.isfinite(gaps[top]), pool.log_price[top] - pool.size[top], np.nan)
    sized, simple = ~np.isnan(per_foot).all(axis=1), np.full(len(homes), np.nan)
    simple[sized] = np.exp(np.nanmedian(per_foot[sized], axis=1) + homes.size[sized])
    return np.column_stack([homes.row, np.exp(homes.log_price), found.estimate, found.low, found.high, simple])


def value_all(homes: Table, sales: Table, weights: Likeness) -> Floats:
    parts = [_results(some, sales[rows], gaps) for some, rows, gaps in _batches(homes, sales, weights, POOL)]
    return np.concatenate([np.empty((0, 6)), *parts])


def _value_from_a_list(homes: Table, sales: Table, weights: Likeness) -> Floats:
    """As a buyer would: from ten sales and nothing else. An agent's list has no coordinates."""
    parts = []
    for some, rows, found in _batches(homes, sales, _AGENTS_CHOICE, AGENTS_LIST):
        listed = replace(sales[rows], north=np.full(rows.shape, np.nan))
        gaps = np.where(np.isfinite(found), unlikeness(some[:, None], listed, weights), np.inf)
        order = gaps.argsort(axis=1, kind="stable")
        parts.append(_results(some, sales[np.take_along_axis(rows, order, 1)], np.take_along_axis(gaps, order, 1)))
    return np.concatenate(parts)


def score(results: Floats) -> Score:
    _, price, estimate, low, high, _ = results.T
    return Score(
        count=len(results),
        median_error=np.median(np.abs(estimate / price - 1)),
        coverage=np.mean((low <= price) & (price <= high)),
        range_width=np.median((high - low) / estimate),
    )


def try_out(sales: Sequence[Sale], start: date, weights: Likeness) -> Trial:
    sales = in_order(sales)
    table = table_of(sales)
    later = table[table.day >= start.toordinal()]
    results = value_all(later, table, weights)
    if not len(results):
        span = f"These sales run from {day_name(sales[0].date)} to {day_name(sales[-1].date)}"
        raise UserError(
            f"No sale from {day_name(start)} on has {FEWEST} earlier comparables. {span}: choose a day in between."
        )
    simple = np.abs(results[:, 5] / results[:, 1] - 1)
    simple = simple[~np.isnan(simple)]
    scored = (sales[int(row)] for row in results[:, 0])
    return Trial(
        **score(results).model_dump(),
        test_from=start,
        skipped=len(later) - len(results),
        price_per_square_foot=np.median(simple) if simple.size else None,
        ten_comparables=score(_value_from_a_list(later, table, weights)),
        likeness=weights,
        estimates=tuple(
            Estimate(id=sale.id, date=sale.date, price=sale.price, estimate=estimate, low=low, high=high)
            for sale, (estimate, low, high) in zip(scored, results[:, 2:5].round().tolist(), strict=True)
        ),
    )
