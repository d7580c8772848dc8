"""One home's value, with every step shown in dollars."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from hdis_services.journey.value.adjust import MOST_COMPARABLES, appraise
from hdis_services.journey.value.likeness import FEWEST, WINDOW_DAYS, eligible, nearest, same_home
from hdis_services.journey.value.table import Benchmark, Floats, in_order, table_of
from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import counted, day_name, listed
from hdis_shared.property.sales import FEATURES, Comparable, Dwelling, Likeness, Sale, Valuation


def value_home(
    home: Dwelling, sales: Sequence[Sale], day: date, weights: Likeness, benchmark: Benchmark | None = None
) -> Valuation:
    """Raises UserError with fewer than three comparables."""
    classes = sorted({sale.segment for sale in sales if sale.segment})
    if home.segment is None and len(classes) > 1:
        raise UserError(f"These sales mix {listed(classes)} homes. Say which kind this home is.")
    sales = in_order(sales)
    everything = table_of([*sales, Sale(**home.model_dump(), date=day, price=1)], benchmark)
    table, subject = everything[:-1], everything[-1:]
    own = [sales[row] for row in np.flatnonzero(same_home(subject, table) & (table.day < subject.day))]
    count = int(eligible(subject, table).sum())
    if count < FEWEST:
        raise UserError(_too_few(count, sales, home, day))

    rows, gaps = nearest(subject, table, weights)
    found = appraise(subject, table[rows], gaps)
    taken = min(count, MOST_COMPARABLES)
    steps = found.steps[0, :taken]
    comparables = tuple(map(_adjusted, (sales[row] for row in rows[0]), steps, found.weights[0]))
    sold_for = round(sum(c.weight * c.price for c in comparables))
    adjustments = {name: round(sum(c.weight * c.adjustments[name] for c in comparables)) for name in FEATURES}
    return Valuation(
        as_of=day,
        estimate=sold_for + sum(adjustments.values()),
        low=round(found.low[0], -3),
        high=round(found.high[0], -3),
        comparables=comparables,
        sold_for=sold_for,
        adjustments=adjustments,
        own_sales=tuple(own),
        eligible=count,
        dated_by="table" if np.isnan(table.benchmark[rows[0, :taken]] - subject.benchmark).any() else "benchmark",
        unknown=tuple(name for name, column in zip(FEATURES, steps.T, strict=True) if np.isnan(column).all()),
        likeness=weights,
    )


def _adjusted(sale: Sale, steps: Floats, weight: float) -> Comparable:
    """Each adjustment acts on the price as those before it left it, so that they add up."""
    running = np.round(sale.price * np.exp(np.cumsum([0.0, *np.nan_to_num(steps)])))
    adjustments = dict(zip(FEATURES, np.diff(running).tolist(), strict=True))
    adjusted = sale.price + sum(adjustments.values())
    return Comparable(**sale.model_dump(), adjustments=adjustments, adjusted_price=adjusted, weight=weight)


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
