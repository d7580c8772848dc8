"""How far a household can go, and what it still has to save."""

import math
from bisect import bisect_left
from datetime import date

from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.money import ZERO, cents
from hdis_shared.forms.fields import MOST_DOLLARS
from hdis_shared.model.household import Ceiling, Readiness, SavingsPlan
from hdis_shared.mortgage.costs import minimum_down
from hdis_shared.mortgage.funds import fhsa_room, repayment
from hdis_shared.mortgage.moving import Overlap, bridge_loan, porting
from hdis_shared.mortgage.pricing import Priced, Pricer

RESERVE_MONTHS = 3  # of owning costs
LONGEST_PLAN_MONTHS = 600


def readiness(pricer: Pricer, priced: Priced, day: date, overlap: Overlap | None = None) -> Readiness:
    funds, left, advised = priced.funds, None, None
    if funds and priced.financing.cash == "passed":
        left = cents(funds.usable) + cents(funds.reserve) - priced.closing.cash_to_close
        if pricer.profile.cash_reserve is None and left < RESERVE_MONTHS * priced.monthly_cost:
            advised = float(RESERVE_MONTHS * priced.monthly_cost)
    plan = savings_plan(pricer, priced, day)
    buying_on = plan.ready_on if plan and plan.ready_on else day
    return Readiness(
        highest=ceiling(pricer),
        plan=plan,
        left_after_closing=None if left is None else float(left),
        reserve_advised=advised,
        repayment=repayment(funds.rrsp, buying_on) if funds and funds.rrsp else None,
        porting=porting(priced.sale, priced) if priced.sale else None,
        bridge=bridge_loan(priced, overlap or Overlap(), pricer.rules),
        tax_credit=float(pricer.rules.home_buyers_amount.credit) if pricer.profile.rebate_share == 1 else 0.0,
        rules_day=day,
    )


def ceiling(pricer: Pricer) -> Ceiling | None:
    """To the dollar. All the cash goes in; with none stated, the down payment stays as given, or at its usual share."""
    if pricer.profile.income is None:
        return None
    most = bisect_left(range(1, MOST_DOLLARS + 1), True, key=lambda price: not pricer.all_in(price).financing.passed)
    if not most:
        return None
    limits = tuple(c.name for c in pricer.all_in(most + 1).financing.conditions if not c.met)
    return Ceiling(price=most, down_payment=float(pricer.all_in(most).deal.down), limited_by=limits)


def savings_plan(pricer: Pricer, priced: Priced, day: date) -> SavingsPlan | None:
    """Saving cures a failed stress test too, since a larger down payment is a smaller loan."""
    if priced.funds is None or priced.financing.passed:
        return None
    price, profile = float(priced.deal.price), pricer.profile

    def lender_agrees(down: float) -> bool:
        return all(c.met for c in pricer.at(price, down).financing.conditions if c.name != "cash")

    down = max(float(minimum_down(priced.deal.price, pricer.rules)), profile.down_at(price) or 0)
    if not lender_agrees(down):
        # Paying the whole price needs no lender, which says nothing about carrying the home.
        downs = range(math.ceil(down), math.ceil(price))
        if (place := bisect_left(downs, True, key=lender_agrees)) == len(downs):
            return None
        down = downs[place]
    target = pricer.at(price, down)
    lacking = max(ZERO, target.closing.cash_to_close - cents(priced.funds.usable))
    all_in = pricer.all_in(price)
    saving = cents(profile.monthly_saving or 0)
    months = math.ceil(lacking / saving) if saving else None
    return SavingsPlan(
        down_payment=float(target.deal.down),
        cash_to_close=float(target.closing.cash_to_close),
        lacking=float(lacking),
        smaller_down=float(all_in.deal.down) if lacking and all_in.financing.passed else None,
        monthly_saving=profile.monthly_saving,
        months=months,
        ready_on=month_start(month_of(day) + months) if months and months <= LONGEST_PLAN_MONTHS else None,
        fhsa_room=fhsa_room(profile, pricer.rules),
    )
