"""A lease that ends before the call could turn: the notice date, and what each choice costs."""

from datetime import date, timedelta
from typing import Literal

from hdis.features.plan.waiting import Waiting, months_until, rent_of
from hdis_shared.base.frozen import Frozen
from hdis_shared.budget.household import Household
from hdis_shared.budget.rules import budget_rules_on
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy
from hdis_shared.mortgage.pricing import Priced

LEASE_MONTHS = 12
ChoiceName = Literal["renew", "month_to_month", "buy_anyway"]


class LeaseChoice(Frozen):
    name: ChoiceName
    months: int  # of renting after `move_by`
    monthly: float  # the rent, or all the costs of owning
    total: float  # that rent, or the cash to close
    flat_gain: float  # against buying at `move_by`, if prices stay flat
    down_payment: float | None = None  # with what has been saved by then


class Lease(Frozen):
    move_by: date
    notice_by: date | None  # None for an owner
    turn_month: str | None  # whose figures would open a turn if prices went flat; None if none is in sight
    turn_day: date | None  # about when they are out
    rent_rise: float  # the guideline
    choices: tuple[LeaseChoice, ...]  # empty for an owner, or when no rent is known


def lease_of(household: Household, today: Priced, state: Assessment) -> Lease | None:
    """None unless the call is to wait, and they must move before a turn could open."""
    opens = state.turn.if_flat_day if state.turn else None
    move_by, call = household.profile.move_by, need(state.decision).action
    if move_by is None or call == "PREPARE" or is_buy(call) or (opens and opens <= move_by):
        return None
    if state.turn and state.turn.open:  # it is something else that holds this buyer back
        return None
    tenancy, rent, owns = budget_rules_on(move_by).tenancy, rent_of(household), household.profile.owns
    return Lease(
        move_by=move_by,
        notice_by=None if owns else move_by - timedelta(days=tenancy.notice_days),
        turn_month=state.turn and state.turn.if_flat_month,
        turn_day=opens,
        rent_rise=tenancy.guideline,
        choices=() if owns or rent is None else _choices(household, today, move_by, opens, rent),
    )


def _choices(
    household: Household, today: Priced, move_by: date, opens: date | None, rent: float
) -> tuple[LeaseChoice, ...]:
    tenancy, start = budget_rules_on(move_by).tenancy, months_until(household.day, move_by)
    anyway, raised = Waiting(household, today, start), round(rent * (1 + tenancy.guideline), 2)
    # Month to month, they give notice when the turn opens.
    leaving = (opens or move_by) + timedelta(days=tenancy.notice_days)
    renting: dict[ChoiceName, int] = {"renew": LEASE_MONTHS, "month_to_month": months_until(move_by, leaving)}
    bought = household.pricer.at(household.price, min(household.price, float(anyway.down)))
    return (
        *(
            LeaseChoice(
                name=name,
                months=months,
                monthly=raised,
                total=round(raised * months, 2),
                flat_gain=round(Waiting(household, today, start + months).gain() - anyway.gain(), 2),
            )
            for name, months in renting.items()
        ),
        LeaseChoice(
            name="buy_anyway",
            months=0,
            monthly=round(household.owning(bought).cost, 2),
            total=float(bought.closing.cash_to_close),
            flat_gain=0,
            down_payment=float(bought.deal.down),
        ),
    )
