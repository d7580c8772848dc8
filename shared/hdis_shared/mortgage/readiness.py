"""How far a household can go, and what it still has to save."""

import math
from bisect import bisect_left
from datetime import date

from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.money import ZERO, cents
from hdis_shared.forms.fields import MOST_DOLLARS
from hdis_shared.model.household import Ceiling, Readiness, SavingsPlan, Uninsured
from hdis_shared.mortgage.costs import minimum_down, uninsured_down
from hdis_shared.mortgage.funds import fhsa_room, repayment
from hdis_shared.mortgage.moving import Overlap, bridge_loan, porting
from hdis_shared.mortgage.new_home import relief_for
from hdis_shared.mortgage.pricing import RESERVE_MONTHS, Priced, Pricer
from hdis_shared.mortgage.rules import first_day

LONGEST_PLAN_MONTHS = 600


def readiness(
    pricer: Pricer, priced: Priced, day: date, overlap: Overlap | None = None, *, find_highest: bool = True
) -> Readiness:
    funds, profile, left, advised = priced.funds, pricer.profile, None, None
    rules_day, deal = max(day, first_day()), priced.deal
    if priced.left is not None and priced.financing.cash == "passed":
        left = priced.left
        if profile.cash_reserve is None and left < RESERVE_MONTHS * priced.monthly_cost:
            advised = float(RESERVE_MONTHS * priced.monthly_cost)
    plan = savings_plan(pricer, priced, day)
    buying_on = plan.ready_on if plan and plan.ready_on else day
    return Readiness(
        highest=ceiling(pricer) if find_highest else None,
        plan=plan,
        left_after_closing=None if left is None else float(left),
        reserve_advised=advised,
        repayment=repayment(funds.rrsp, buying_on) if funds and funds.rrsp else None,
        porting=porting(priced.sale, priced) if priced.sale else None,
        bridge=bridge_loan(priced, overlap or Overlap(), pricer.rules),
        tax_credit=float(pricer.rules.home_buyers_amount.credit) if profile.rebate_share == 1 else 0.0,
        rules_day=rules_day,
        uninsured=uninsured(pricer, pricer.at(float(deal.price), plan.aim) if plan else priced),
        relief=relief_for(deal.price, rules_day, first_time=deal.first_time) if deal.new_home else None,
        reserve_spent_on=priced.reserve_spent_on,
        non_canadian=deal.non_canadian,
        rrsp_unsplit=profile.people > 1 and not profile.rrsps,
    )


def uninsured(pricer: Pricer, priced: Priced) -> Uninsured | None:
    if not priced.closing.insurance_premium:
        return None
    price = priced.deal.price
    whole = pricer.at(float(price), float(uninsured_down(price, pricer.rules)))
    return Uninsured(
        down_payment=float(whole.deal.down),
        more=float(max(ZERO, whole.closing.cash_to_close - priced.closing.cash_to_close)),
        lacking=priced.funds and float(max(ZERO, whole.closing.cash_to_close - cents(priced.funds.usable))),
        premium=float(priced.closing.insurance_premium),
        premium_tax=float(priced.closing.premium_tax),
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
    if pricer.keeps_reserve and (usual := pricer.at(price, None)).financing.passed:
        all_in = usual  # it keeps some cash back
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
