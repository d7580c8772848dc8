"""One home's value, with every step shown in dollars."""

from collections.abc import Sequence
from datetime import date
from functools import partial

import numpy as np

from hdis_services.journey.value import likeness
from hdis_services.journey.value.adjust import appraise
from hdis_services.journey.value.benchmark import Benchmark, market_moves
from hdis_services.journey.value.likeness import FEWEST, WINDOW_DAYS
from hdis_services.journey.value.table import Floats, Ints, SalesTable, in_order, table_of
from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import counted, day_name, listed
from hdis_shared.data.places import HOME_TYPE_LABELS
from hdis_shared.property.sales import (
    FEATURES,
    AgainstAsking,
    Comparable,
    Doubt,
    Dwelling,
    Likeness,
    Sale,
    SetAside,
    Valuation,
)

_AGENTS_MOST = 30  # a sale further down a large file is no comparable, in line or not


def value_home(
    home: Dwelling, sales: Sequence[Sale], day: date, weights: Likeness, benchmark: Benchmark | None = None
) -> Valuation:
    """Raises UserError with fewer than three sales of its class."""
    sales = in_order(sales)
    everything = table_of([*sales, Sale(**dict(_with_its_kind(home, sales)), date=day, price=1)])
    table, subject = everything[:-1], everything[-1:]
    own = [sales[row] for row in np.flatnonzero(likeness.same_home(subject, table) & (table.day < subject.day))]
    count = int(likeness.eligible(subject, table).sum())
    if count < FEWEST:
        raise UserError(_too_few(count, sales, home, day))

    near = likeness.nearest(subject, table, partial(likeness.unlikeness, weights=weights))
    pool = table[near.rows]
    market = market_moves(benchmark, subject.day, pool.day)
    found = appraise(subject, pool, near, market)
    used = found.weights[0] > 0
    taken, steps = found.taken[0, used], found.steps[0, used]
    comparables = tuple(map(_adjusted, (sales[row] for row in near.rows[0, taken]), steps, found.weights[0]))
    sold_for = round(sum(c.weight * c.price for c in comparables))
    adjustments = {name: round(sum(c.weight * c.adjustments[name] for c in comparables)) for name in FEATURES}
    ratios = zip(near.rows[0, :_AGENTS_MOST], found.out_of_line[0], strict=False)
    return Valuation(
        as_of=day,
        estimate=sold_for + sum(adjustments.values()),
        low=round(found.low[0], -3),
        high=round(found.high[0], -3),
        doubt=_doubt(subject, pool[0, taken], near.rings[0, taken]),
        comparables=comparables,
        sold_for=sold_for,
        adjustments=adjustments,
        set_aside=tuple(SetAside(**dict(sales[row]), ratio=ratio) for row, ratio in ratios if not np.isnan(ratio)),
        against_asking=_against_asking(comparables),
        own_sales=tuple(own),
        eligible=count,
        passed_over=_passed_over(near, count),
        dated_by="table" if np.isnan(market[0, taken]).any() else "benchmark",
        unknown=tuple(name for name, column in zip(FEATURES, steps.T, strict=True) if np.isnan(column).all()),
        likeness=weights,
    )


def _with_its_kind(home: Dwelling, sales: Sequence[Sale]) -> Dwelling:
    """A home of no stated kind is of its comparables' kind, if they have just one."""
    if home.segment:
        return home
    classes = sorted({sale.segment for sale in sales if sale.segment})
    kinds = sorted({HOME_TYPE_LABELS[sale.home_type] for sale in sales if sale.home_type})
    if len(classes) > 1 or len(kinds) > 1:
        mixed = listed(kinds) if len(kinds) > 1 else f"{listed(classes)} homes"
        raise UserError(f"These sales mix {mixed}. Say which kind this home is.")
    return home.model_copy(update={"segment": next(iter(classes), None)})


def _adjusted(sale: Sale, steps: Floats, weight: float) -> Comparable:
    """Each adjustment acts on the price as those before it left it, so that they add up."""
    running = np.round(sale.price * np.exp(np.cumsum([0.0, *np.nan_to_num(steps)])))
    adjustments = dict(zip(FEATURES, np.diff(running).tolist(), strict=True))
    adjusted = sale.price + sum(adjustments.values())
    return Comparable(**dict(sale), adjustments=adjustments, adjusted_price=adjusted, weight=weight)


def _doubt(home: SalesTable, comparables: SalesTable, rings: Ints) -> Doubt | None:
    if rings[0] >= likeness.UNLIKE:
        return "far" if rings[0] >= likeness.FAR else "unlike"
    placed = home.town.any() or home.region.any() or not np.isnan(home.north + home.east).any()
    if not placed and len(set(comparables.town.tolist()) - {0}) > 1:
        return "unplaced"
    return "few" if len(rings) < FEWEST else None


def _passed_over(near: likeness.Neighbours, count: int) -> int:
    """Those of a wider ring than was needed. Zero in a file so large that most of it goes unused anyway."""
    return count - int(np.isfinite(near.gaps).sum()) if count <= likeness.POOL else 0


def _against_asking(comparables: Sequence[Comparable]) -> AgainstAsking | None:
    ratios = np.array([each.price / each.list_price for each in comparables if each.list_price])
    if len(ratios) < FEWEST:
        return None
    lowest, usual, highest = np.round(np.quantile(ratios, [0, 0.5, 1]) * 100, 1)
    over = int((ratios > 1).sum())
    return AgainstAsking(count=len(ratios), over=over, median_pct=usual, lowest_pct=lowest, highest_pct=highest)


def _too_few(count: int, sales: Sequence[Sale], home: Dwelling, day: date) -> str:
    reasons = {
        f"sold on or after {day_name(day)}": sum(sale.date >= day for sale in sales),
        f"sold more than {WINDOW_DAYS} days before {day_name(day)}": sum(
            (day - sale.date).days > WINDOW_DAYS for sale in sales
        ),
        "of another kind of home": sum(bool(home.segment and s.segment and s.segment != home.segment) for s in sales),
    }
    why = listed(f"{number:,} {reason}" for reason, number in reasons.items() if number)
    return (
        f"A value needs at least {FEWEST} comparable sales, and these give {count}. "
        + (f"Of {counted(len(sales), 'sale')}, we left out {why}. " if why else "")
        + "Add recent sales of other homes like it; your agent can list them."
    )
