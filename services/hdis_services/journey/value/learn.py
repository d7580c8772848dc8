"""Fitting the likeness weights to a table's own errors."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from hdis_services.journey.value.table import SalesTable, in_order, table_of
from hdis_services.journey.value.trial import score, value_all
from hdis_shared.base.errors import UserError
from hdis_shared.property.sales import Lesson, Likeness, Sale

LEAST_WEIGHT = 0.05
FEWEST_VALUED = 30  # in the part fitted to, and again in the part checked on
_MOST_FITTED = 400  # more would only be slower
_STRIDES = (0.2, 0.1, 0.1, 0.05)


def weights_on(day: date, lessons: Sequence[Lesson]) -> Likeness:
    """The newest kept weights that saw no sale from `day` on, so that nothing is scored on what it was fitted to."""
    usable = [lesson for lesson in lessons if lesson.kept and lesson.through < day]
    return usable[-1].weights if usable else Likeness()


def _neighbours(weights: Likeness, stride: float) -> Iterator[Likeness]:
    """Each weight a stride up and a stride down. What lies above the least is shared out again."""
    names, spare = zip(*((name, weight - LEAST_WEIGHT) for name, weight in weights), strict=True)
    for step in (*np.eye(len(names)) * stride, *np.eye(len(names)) * -stride):
        moved = np.maximum(spare + step, 0)
        shares = LEAST_WEIGHT + moved / moved.sum() * (1 - LEAST_WEIGHT * len(names))
        yield Likeness(**dict(zip(names, shares.tolist(), strict=True)))


def _fit(homes: SalesTable, sales: SalesTable, weights: Likeness) -> Likeness:
    def error(candidate: Likeness) -> float:  # the mean, since a median jumps about too much to steer by
        results = value_all(homes, sales, candidate)
        return float(np.abs(np.log(results[:, 2] / results[:, 1])).mean())

    for stride in _STRIDES:
        weights = min([weights, *_neighbours(weights, stride)], key=error)
    return weights


def learn(sales: Sequence[Sale], old: Likeness, today: date) -> Lesson:
    """Fits to the third quarter of the sales by date, and checks on the last."""
    sales = in_order(sales)
    table = table_of(sales)
    middle, late = np.quantile(table.day, [0.5, 0.75]) if sales else (0, 0)
    fitting, checking = table[(table.day >= middle) & (table.day < late)], table[table.day >= late]
    fitting = fitting[:: len(fitting) // _MOST_FITTED + 1]
    fitted_on, before = len(value_all(fitting, table, old)), value_all(checking, table, old)
    if min(fitted_on, len(before)) < FEWEST_VALUED:
        raise UserError(
            f"Learning needs about {4 * FEWEST_VALUED} sales or more, on many different days, and there are "
            f"{len(sales):,}. The weights stay as they were."
        )
    new = _fit(fitting, table, old)
    was, now = score(before).median_error, score(value_all(checking, table, new)).median_error
    return Lesson(
        learned_on=today,
        through=sales[-1].date,
        weights=new,
        fitted_on=fitted_on,
        checked_on=len(before),
        error_before=was,
        error_after=now,
        kept=now < was,
    )
