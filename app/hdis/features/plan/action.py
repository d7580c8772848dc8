"""One buyer's plan for one purchase."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from hdis.features.plan.fields import Extras
from hdis.features.plan.lease import Lease, lease_of
from hdis.features.plan.renewal import Renewal, renewal_of
from hdis.features.plan.waiting import PricesAfter, Wait, months_to_save, months_to_twenty_down, months_until, wait_of
from hdis_shared.base.errors import FieldError
from hdis_shared.base.formats import day_name, dollars
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.money import cents
from hdis_shared.budget import words as budget_words
from hdis_shared.budget.actions import Move, actions
from hdis_shared.budget.comfort import Comfort, as_advised, comfortable
from hdis_shared.budget.coping import COMFORT, CopingTest, EventName, coping_test, result_of
from hdis_shared.budget.household import Household, balance_after
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Action
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.penalty import fixed_penalty
from hdis_shared.mortgage.plan import purchase_at
from hdis_shared.mortgage.pricing import Priced
from hdis_shared.mortgage.tenure import stay_months
from hdis_shared.wording.notices import stale_warning

WAITS = (6, 12)  # months
LONGEST_WAIT = 60
EVENTS: tuple[EventName, ...] = (*COMFORT, "repair")  # those that run month by month
_BAD_MARKET = 0.1  # the share of precedents that a forced sale's price is above


class Plan(Frozen):
    """The JSON of `hdis plan`. What could not be checked is None."""

    as_of: date
    buyer: str
    sample: bool
    call: Action
    purchase: Purchase  # the one that is tested
    down_payment_advised: bool  # none was given, and the usual one fails where this passes
    wait: tuple[Wait, ...]
    months_to_twenty_down: int | None
    months_to_qualify: int | None
    lease: Lease | None
    buying_won_share: float | None  # of the precedents, over the stay
    take_home: float | None  # a year
    living_costs: float | None
    tests: tuple[CopingTest, ...]
    tests_without_buying: tuple[CopingTest, ...]  # for the household that keeps renting, or stays
    forced_sale_change: float | None
    comfortable_price: float | None
    lender_limit: float | None
    comfort: Comfort | None
    renewal: Renewal
    actions: tuple[Move, ...]
    missing: tuple[str, ...]  # profile keys


@dataclass(frozen=True)
class Planning:
    plan: Plan
    household: Household
    priced: Priced
    stale: str | None  # the warning, if the market's figures are too old to act on
    home: str | None = None  # the name of the property that it is for


def make_plan(household: Household, state: Assessment, prices_after: PricesAfter | None, extras: Extras) -> Planning:
    """`state` gives the call and the market. The household may be trying other numbers than it was made with."""
    refuse_the_impossible(household)
    call, priced, comfort = need(state.decision).action, as_advised(household), comfortable(household)
    advised = priced.deal.down != household.pricer.as_planned().deal.down
    profile = household.profile
    if advised:
        profile = profile.with_down(float(priced.deal.down))
    purchase = purchase_at(profile, household.going, household.day, household.policy)
    ready, present, limit = need(purchase.readiness), household.present, household.lender_limit
    change = bad_change(household, prices_after)
    plan = Plan(
        as_of=household.day,
        buyer=state.buyer.id,
        sample=state.data.sample,
        call=call,
        purchase=purchase,
        down_payment_advised=advised,
        wait=_waits(household, priced, prices_after),
        months_to_twenty_down=months_to_twenty_down(ready.uninsured, household),
        months_to_qualify=months_to_save(ready.plan.lacking if ready.plan else None, household),
        lease=lease_of(household, priced, state),
        buying_won_share=_buying_won(purchase, prices_after),
        take_home=household.take_home and round(household.take_home, 2),
        living_costs=household.living_costs and round(household.living_costs, 2),
        tests=coping_tests(household, priced, change),
        tests_without_buying=tuple(coping_test(name, household, present) for name in EVENTS) if present else (),
        forced_sale_change=change,
        comfortable_price=comfort and comfort.price,
        lender_limit=limit.round_price if limit else None if profile.income is None else 0,
        comfort=comfort,
        renewal=renewal_of(household, priced, extras),
        actions=tuple(actions(household, call)),
        missing=tuple(budget_words.missing(household)),
    )
    return Planning(plan, household, priced, stale_warning(state.data))


def refuse_the_impossible(household: Household) -> None:
    """What a profile cannot know to be wrong by itself."""
    profile, mistakes = household.profile, {}
    if profile.move_by and profile.move_by < household.day:
        mistakes["move_by"] = f"{day_name(profile.move_by)} is in the past. Give a later day, or leave it out."
    elif profile.move_by and months_until(household.day, profile.move_by) > LONGEST_WAIT:
        mistakes["move_by"] = f"{day_name(profile.move_by)} is over five years away. Check the year, or leave it out."
    if profile.living_costs is None and (implied := household.implied_living_costs or 0) < 0:
        most = max(0.0, implied + (profile.monthly_saving or 0))
        mistakes["monthly_saving"] = (
            f"Your take-home pay leaves {dollars(most)} a month after housing and debts, so you cannot save "
            f"{dollars(profile.monthly_saving or 0)}. Correct it, or give your living costs."
        )
    if mistakes:
        raise FieldError(mistakes)


def _waits(household: Household, priced: Priced, prices_after: PricesAfter | None) -> tuple[Wait, ...]:
    move_by = household.profile.move_by
    due = None if move_by is None else months_until(household.day, move_by)
    return tuple(
        wait_of(household, priced, months, prices_after).model_copy(update={"until_move_by": months == due})
        for months in sorted({*WAITS, *([] if due is None else [due])})
    )


def _buying_won(purchase: Purchase, prices_after: PricesAfter | None) -> float | None:
    if prices_after is None or purchase.break_even_yearly_change is None:
        return None
    months = stay_months(purchase)
    return round(float(np.mean(prices_after(months) > (1 + purchase.break_even_yearly_change) ** (months / 12))), 4)


def bad_change(household: Household, prices_after: PricesAfter | None) -> float | None:
    if prices_after is None:
        return None
    return round(float(np.quantile(prices_after(12 * household.forced_sale_years), _BAD_MARKET)) - 1, 4)


def coping_tests(household: Household, priced: Priced, change: float | None) -> tuple[CopingTest, ...]:
    owning = household.owning(priced)
    return (*(coping_test(name, household, owning) for name in EVENTS), forced_sale(household, priced, change))


def forced_sale(household: Household, priced: Priced, change: float | None) -> CopingTest:
    """The penalty is reckoned with rates as they are today."""
    usual = coping_test("as_is", household, household.owning(priced))
    if change is None:
        return CopingTest(name="forced_sale", result="not checked")
    months, term, rules = 12 * household.forced_sale_years, 12 * household.outlook.term_years, household.pricer.rules
    owed = cents(balance_after(float(priced.closing.loan), priced.rate, priced.deal.years, months))
    penalty = fixed_penalty(owed, priced.rate, priced.rate, -months % term, rules)
    fetched = float(priced.deal.price) * (1 + change) * (1 - household.outlook.selling_cost_pct / 100)
    left = fetched - float(rules.selling.legal + rules.selling.discharge + owed + penalty)
    left += cash_before_sale(priced, usual, months)
    passed = None if priced.left is None else left >= 0
    return usual.model_copy(
        update={"name": "forced_sale", "result": result_of(passed), "passed": passed, "cash_left": round(left, 2)}
    )


def cash_before_sale(priced: Priced, usual: CopingTest, month: int) -> float:
    """Nothing more is saved, but a month that falls short has to be paid for."""
    return float(priced.left or 0) + min(0.0, usual.margin or 0) * month
