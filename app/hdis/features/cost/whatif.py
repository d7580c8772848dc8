"""The call and the cost for other places, kinds of home, prices, down payments, rates, means and temperaments.

Each cell runs the steps that `hdis decide` runs, on the same random draws, so only the buyer's numbers differ.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from itertools import product
from typing import Literal, TypeAlias

from hdis.features.cost.whatif_axes import Changes, Value, nearby, read_axes, varied
from hdis.pipeline import Pipeline, assess_buyer
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import short_answer
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.health import Data
from hdis_shared.data.places import types_of
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action, GuardName
from hdis_shared.model.purchase import FinancingStanding, Purchase
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.mortgage.plan import going_of
from hdis_shared.wording import call
from hdis_shared.wording.places import assumed_price, homes_in

MAX_CELLS = 1000
MOVES = {"place", "home_type"}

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
    financing: FinancingStanding  # the lender's half of `afford`
    afford: str  # the short answer to "Can you afford it?"
    afford_tone: affording.Tone
    obstacles: tuple[str, ...]  # a sentence for each financing check that fails
    why: str
    rough_price: str | None  # why the price of a place or a kind of home is less sure than usual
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


def explore(pipeline: Pipeline, buyer: Buyer, day: date, axes: Axes) -> Grid:
    """Every combination of `axes`; with none, nearby values of each axis in turn.

    The keys are those of `whatif_axes.LABELS`. A value is a number or text as typed: "600k", "10%", "500k, 600k".
    """
    trials, policy = _Trials(pipeline, buyer, day), pipeline.policy
    base = trials.assess(buyer.profile)
    asked = read_axes(axes, policy)
    if buyer.profile.owns and "rent" in asked:
        raise FieldError({"rent": "You have a home to sell, so moving is weighed against staying. Leave this out."})
    values = asked or nearby(need(base.purchase), policy)
    points = _crossed(values) if asked else [((axis, value),) for axis in values for value in values[axis]]
    cells = {point: cell for point in points if (cell := trials.cell(point))}
    if not cells:
        raise UserError("Every down payment is more than its price. Raise a price or lower a down payment.")
    return Grid(
        as_of=base.as_of,
        month=base.month,
        segment=base.segment,
        area=base.area,
        data=base.data,
        base=trials.described(base, (), {}),
        reasons=need(base.decision).reasons,
        axes=values,
        crossed=bool(asked),
        cells=tuple(cell.model_copy(update={"flips": _flips(point, cells, values)}) for point, cell in cells.items()),
        skipped=len(points) - len(cells),
        alternative=need(base.purchase).alternative,
        assumed=tuple(_assumed(need(base.purchase), values, cells.values())),
    )


def _assumed(purchase: Purchase, axes: Axes, cells: Collection[Cell]) -> Iterator[str]:
    if axes.keys() & MOVES and "price" not in axes:
        yield "Each place and kind of home is at its own typical price."
        yield from dict.fromkeys(cell.rough_price for cell in cells if cell.rough_price)
    if "down_payment" in purchase.assumed and any(
        cell.values.keys() & {"price", "cash", *MOVES} and "down_payment" not in cell.changes for cell in cells
    ):
        yield "With no down payment given, it follows the price and your cash, as each row shows."
    unsaid = [
        purchase.assumed[key]
        for key in ("in_toronto", "first_time_buyer")
        if key in purchase.assumed and key not in axes and (key != "in_toronto" or "place" not in axes)
    ]
    if unsaid:
        yield f"Assumed: {'; '.join(unsaid)}."


def _crossed(axes: Axes) -> list[Point]:
    if (size := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise UserError(f"That makes {size:,} combinations, and the limit is {MAX_CELLS:,}. Give fewer values.")
    return [tuple(zip(axes, values, strict=True)) for values in product(*axes.values())]


class _Trials:
    """One buyer's cells. Each place's figures are read once."""

    def __init__(self, pipeline: Pipeline, buyer: Buyer, day: date) -> None:
        self.pipeline, self.buyer, self.day = pipeline, buyer, day
        self._placed: dict[tuple[str | None, ...], Buyer] = {}

    def assess(self, profile: Profile) -> Assessment:
        if (where := (profile.place, profile.home_type)) not in self._placed:
            self._placed[where] = self.pipeline.place(self.buyer.model_copy(update={"profile": profile}), self.day)
        buyer = self._placed[where].model_copy(update={"profile": profile})
        return assess_buyer(self.pipeline.market(profile.area, self.day), buyer, self.pipeline.policy, brief=True)

    def cell(self, point: Point) -> Cell | None:
        profile, changes = varied(self.buyer.profile, dict(point), self.pipeline.policy)
        if not profile.down_fits:
            return None
        state = self.assess(profile)
        if isinstance(dict(point).get("down_payment"), str):
            changes["down_payment"] = need(state.purchase).down_payment
        return self.described(state, point, changes)

    def described(self, state: Assessment, point: Point, changes: Changes) -> Cell:
        decision, purchase = need(state.decision), need(state.purchase)
        tone, afford = short_answer(Household.of(state, self.pipeline.policy), purchase)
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
            afford=afford,
            afford_tone=tone,
            obstacles=tuple(affording.obstacles(purchase)),
            why=call.why(state),
            rough_price=_rough_price(state),
        )


def _rough_price(state: Assessment) -> str | None:
    profile, local = state.buyer.profile, going_of(state).local
    if profile.price is not None or not (profile.place or profile.home_type):
        return None
    if local:
        return f"Few sold lately, so this is rough: {assumed_price(local)}." if local.thin else None
    homes = homes_in(
        profile.place or profile.area, [profile.home_type] if profile.home_type else types_of(state.segment)
    )
    return f"No recent price is stored for {homes}, so the wider market's benchmark stands in."


def _flips(point: Point, cells: Mapping[Point, Cell], axes: Axes) -> tuple[Flip, ...]:
    flips = []
    for axis, value in point:
        if place := axes[axis].index(value):
            before = axes[axis][place - 1]
            neighbour = cells.get(tuple((dict(point) | {axis: before}).items()))
            if neighbour and neighbour.action != cells[point].action:
                flips.append(Flip(axis=axis, value=before, action=neighbour.action))
    return tuple(flips)
