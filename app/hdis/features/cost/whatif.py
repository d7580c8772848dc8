"""The same market for other prices, down payments, rates, means and temperaments.

Each cell runs the steps that `hdis decide` runs, on the same random draws, so only the buyer's numbers differ.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import product
from typing import Literal, TypeAlias

from hdis.features.cost.whatif_axes import Changes, Value, changes_for, nearby, read_axes
from hdis.pipeline import assess_buyer
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.health import Data
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action, GuardName
from hdis_shared.model.market import Market
from hdis_shared.model.purchase import Purchase, Standing
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.policy.schema import Policy
from hdis_shared.wording import call

MAX_CELLS = 1000

Axes: TypeAlias = Mapping[str, Sequence[Value]]
Point: TypeAlias = tuple[tuple[str, Value], ...]


class Flip(Frozen):
    """One step back along `axis`, at `value`, the action was another."""

    axis: str
    value: Value
    action: Action


class Cell(Frozen):
    values: dict[str, Value]  # axis: this cell's value on it
    changes: Changes  # the same, as the profile keys that reproduce the cell
    action: Action
    row: int
    table_action: Action
    failed_guards: tuple[GuardName, ...]
    rms: float
    monthly_cost: float
    cash_to_close: float
    price: float
    down_payment: float  # one that is not given follows the price and the cash
    financing: Standing
    obstacles: tuple[str, ...]  # a sentence for each financing check that fails
    why: str
    flips: tuple[Flip, ...] = ()


class Grid(Frozen):
    as_of: date
    month: str
    segment: Segment
    area: Area
    data: Data
    base: Cell  # the buyer as they are
    reasons: tuple[str, ...]  # for the base's action
    axes: dict[str, tuple[Value, ...]]
    crossed: bool  # every combination; otherwise one axis at a time
    cells: tuple[Cell, ...]
    skipped: int  # combinations whose down payment is more than their price
    alternative: Literal["renting", "staying"]
    assumed: tuple[str, ...]  # what moves the cash to close, and was neither given nor varied

    def along(self, axis: str) -> list[Cell]:
        return [cell for cell in self.cells if axis in cell.values]


def explore(market: Market, buyer: Buyer, axes: Axes, policy: Policy) -> Grid:
    """Every combination of `axes`; with none, nearby values of each axis in turn.

    The keys are those of `whatif_axes.LABELS`. A value is a number or text as typed: "600k", "10%", "500k, 600k".
    """
    base = assess_buyer(market, buyer, policy, brief=True)
    asked = read_axes(axes, policy)
    if buyer.profile.owns and "rent" in asked:
        raise FieldError({"rent": "You have a home to sell, so moving is weighed against staying. Leave this out."})
    values = asked or nearby(need(base.purchase), policy)
    points = _crossed(values) if asked else [((axis, value),) for axis in values for value in values[axis]]
    cells = {point: cell for point in points if (cell := _try(market, base, point, policy))}
    if not cells:
        raise UserError("Every down payment is more than its price. Raise a price or lower a down payment.")
    return Grid(
        as_of=base.as_of,
        month=base.month,
        segment=base.segment,
        area=base.area,
        data=base.data,
        base=_cell(base, (), {}),
        reasons=need(base.decision).reasons,
        axes=values,
        crossed=bool(asked),
        cells=tuple(cell.model_copy(update={"flips": _flips(point, cells, values)}) for point, cell in cells.items()),
        skipped=len(points) - len(cells),
        alternative=need(base.purchase).alternative,
        assumed=tuple(_assumed(need(base.purchase), values, cells.values())),
    )


def _assumed(purchase: Purchase, axes: Axes, cells: Iterable[Cell]) -> Iterator[str]:
    if "down_payment" in purchase.assumed and any(
        cell.changes.keys() & {"price", "cash"} and "down_payment" not in cell.changes for cell in cells
    ):
        yield "With no down payment given, it follows the price and your cash, as each row shows."
    unsaid = [
        purchase.assumed[key]
        for key in ("in_toronto", "first_time_buyer")
        if key in purchase.assumed and key not in axes
    ]
    if unsaid:
        yield f"Assumed: {'; '.join(unsaid)}."


def _crossed(axes: Axes) -> list[Point]:
    if (size := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise UserError(f"That makes {size:,} combinations, and the limit is {MAX_CELLS:,}. Give fewer values.")
    return [tuple(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _try(market: Market, base: Assessment, point: Point, policy: Policy) -> Cell | None:
    changes = changes_for(dict(point), base.buyer.profile, need(base.purchase).price, policy)
    profile = Profile.model_validate(dict(base.buyer.profile) | changes)
    profile = profile.with_down(changes.get("down_payment", profile.down))
    if not profile.down_fits:
        return None
    state = assess_buyer(market, base.buyer.model_copy(update={"profile": profile}), policy, brief=True)
    return _cell(state, point, changes)


def _cell(state: Assessment, point: Point, changes: Changes) -> Cell:
    decision, purchase = need(state.decision), need(state.purchase)
    return Cell(
        values=dict(point),
        changes=changes,
        action=decision.action,
        row=decision.row,
        table_action=decision.table_action,
        failed_guards=decision.failed_guards,
        rms=need(state.regret).rms,
        monthly_cost=purchase.monthly_cost,
        cash_to_close=purchase.cash_to_close,
        price=purchase.price,
        down_payment=purchase.down_payment,
        financing=purchase.financing.standing,
        obstacles=tuple(affording.obstacles(purchase)),
        why=call.why(state),
    )


def _flips(point: Point, cells: Mapping[Point, Cell], axes: Axes) -> tuple[Flip, ...]:
    flips = []
    for axis, value in point:
        if place := axes[axis].index(value):
            before = axes[axis][place - 1]
            neighbour = cells.get(tuple((dict(point) | {axis: before}).items()))
            if neighbour and neighbour.action != cells[point].action:
                flips.append(Flip(axis=axis, value=before, action=neighbour.action))
    return tuple(flips)
