"""What a buyer can do now, ranked by the dollars that each is worth."""

import math
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Literal

from hdis_shared.base.dates import month_of, month_start
from hdis_shared.base.formats import day_name, dollars
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.money import cents, dollars_up
from hdis_shared.budget.comfort import as_advised, comfortable
from hdis_shared.budget.coping import coping_test, failing
from hdis_shared.budget.household import Household, balance_after
from hdis_shared.budget.pay import take_home
from hdis_shared.model.decision import Action, is_buy
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.affording_words import savings_plan
from hdis_shared.mortgage.financing import monthly_payment
from hdis_shared.mortgage.funds import fhsa_holders, fhsa_room
from hdis_shared.mortgage.new_home import relief_for
from hdis_shared.mortgage.pricing import Priced
from hdis_shared.mortgage.readiness import uninsured
from hdis_shared.mortgage.rules import first_day

NEAR_MONTHS = 24  # a goal further off is nothing to do now
LONGEST_HOLD = timedelta(days=120)
HOLD_POINTS = 0.25  # the rise that a hold is priced against: one usual step of the Bank of Canada
LONG_LOAN_YEARS = 30


class Move(Frozen):
    name: Literal["twenty_down", "fhsa", "clear_debt", "thirty_years", "rate_hold", "new_home_relief"]
    worth: float
    text: str


def actions(household: Household, call: Action) -> list[Move]:
    priced = as_advised(household)
    moves = [
        *_twenty_down(household, priced),
        *_fhsa(household),
        *_clear_debt(household, priced),
        *_thirty_years(household, priced),
        *_rate_hold(household, priced, call),
        *_new_home_relief(household, priced),
    ]
    return sorted((move for move in moves if move.worth >= 1), key=lambda move: -move.worth)


def first_steps(household: Household, moves: Iterable[Move], purchase: Purchase) -> Iterator[str]:
    """The ranked actions, and then what the purchase itself needs."""
    yield from (move.text for move in moves)
    yield from savings_plan(purchase)[:1]
    if (comfort := comfortable(household)) and 0 < comfort.price < purchase.price:
        yield f"Look at homes up to {dollars(comfort.price)}, your comfortable price."


def _twenty_down(household: Household, priced: Priced) -> Iterator[Move]:
    """The premium is that of the purchase as planned, which the call, Cost and the memo show."""
    whole = uninsured(household.pricer, household.pricer.as_planned())
    if whole is None or whole.lacking is None:
        return
    worth, down = round(whole.premium + whole.premium_tax, 2), dollars_up(whole.down_payment)
    gain = f"It avoids {dollars(whole.premium)} of mortgage insurance and {dollars(whole.premium_tax)} of tax on it."
    if not whole.lacking:
        # The cash is there, but it may be what carries them through a bad spell.
        owning = household.owning(household.pricer.at(household.price, whole.down_payment))
        if len(failing(household, owning)) <= len(failing(household, household.owning(priced))):
            yield Move(name="twenty_down", worth=worth, text=f"Put 20% down, {down}: you have the cash. {gain}")
        return
    months = math.ceil(whole.lacking / household.saving) if household.saving else math.inf
    if months <= NEAR_MONTHS or whole.lacking <= 2 * worth:
        when = f", by {month_start(month_of(household.day) + int(months)):%B %Y}" if months <= 5 * NEAR_MONTHS else ""
        text = f"Save {dollars_up(whole.lacking)} more to reach 20% down{when}. {gain} Save a cushion on top."
        yield Move(name="twenty_down", worth=worth, text=text)


def _fhsa(household: Household) -> Iterator[Move]:
    profile, rules = household.profile, household.rules
    amount = fhsa_room(profile, household.pricer.rules)
    if profile.cash is not None and household.saving is not None:
        loose = max(0.0, profile.cash - (profile.fhsa or 0) - (profile.rrsp or 0))
        amount = min(amount, loose + 12 * household.saving)
    if not amount or not household.incomes:
        return
    holders = fhsa_holders(profile)
    # Where only some may have an account, the lower earners' rates are the cautious figure.
    pays = household.incomes[-holders:] if profile.first_time_share else household.incomes[:holders]
    each = min(amount / len(pays), float(household.pricer.rules.fhsa.yearly))
    worth = sum(take_home(pay, rules, deduction=each) - take_home(pay, rules) for pay in pays)
    who = f"{dollars(each)} each" if len(pays) > 1 else dollars(each)
    start = f"Put {who} into your FHSA" if profile.fhsa else f"Open an FHSA, if you are eligible, and put in {who}"
    text = (
        f"{start} by 31 December, less what you have put in this year. It cuts your income tax by up to "
        f"{dollars(worth)}, and comes out tax-free."
    )
    yield Move(name="fhsa", worth=round(worth, 2), text=text)


def _clear_debt(household: Household, priced: Priced) -> Iterator[Move]:
    """Worth what it adds to the lender's limit."""
    if not household.debts or household.profile.income is None:
        return
    now, cleared = household.lender_limit, household.varied(monthly_debts=0).lender_limit
    limit = now.round_price if now else 0
    if cleared and (not priced.financing.passed or (now and "tds" in now.limited_by)):
        gain = cleared.round_price - limit
        text = (
            f"Clear your debts of {dollars(household.debts)} a month. That frees {dollars(12 * household.debts)} a "
            f"year and, if your savings stay whole, raises the lender's limit by {dollars(gain)}."
        )
        yield Move(name="clear_debt", worth=gain, text=text)


def _thirty_years(household: Household, priced: Priced) -> Iterator[Move]:
    """Only where the payment is too much. Worth a year of the lower payments."""
    deal = priced.deal
    tight = any(
        test.name in {"as_is", "renewal"} or (test.margin_after or 0) < 0
        for test in failing(household, household.owning(priced))
    )
    if deal.years >= LONG_LOAN_YEARS or not (tight or priced.financing.stress_test == "failed"):
        return
    longer = household.varied(amortization_years=LONG_LOAN_YEARS).pricer.at(household.price, float(deal.down))
    if longer.financing.terms == "failed":
        return
    saved, cost = (
        float(priced.payment - longer.payment),
        12 * (LONG_LOAN_YEARS * longer.payment - deal.years * priced.payment),
    )
    qualifies = priced.financing.stress_test == "failed" and longer.financing.stress_test == "passed"
    text = (
        f"Ask about a 30-year loan. It cuts the payment by {dollars(saved)} a month"
        f"{', enough to pass the stress test' if qualifies else ''}, and costs {dollars(round(float(cost), -2))} more "
        "over its life at today's rate."
    )
    if (margin := coping_test("as_is", household, household.owning(longer)).margin or 0) <= -1:
        text += f" You would still be {dollars(-margin)} short a month."
    yield Move(name="thirty_years", worth=round(12 * saved, 2), text=text)


def _rate_hold(household: Household, priced: Priced, call: Action) -> Iterator[Move]:
    move_by, day = household.profile.move_by, household.day
    soon = call == "PREPARE" or is_buy(call) or (move_by is not None and day <= move_by <= day + LONGEST_HOLD)
    if not soon or not priced.financing.passed:
        return
    loan, years = float(priced.closing.loan), priced.deal.years
    months = 12 * min(years, household.outlook.term_years)
    now, higher = (
        months * float(monthly_payment(cents(loan), rate, years)) + balance_after(loan, rate, years, months)
        for rate in (priced.rate, priced.rate + HOLD_POINTS)
    )
    text = (
        f"Ask a lender for a written pre-approval with a rate hold of up to {LONGEST_HOLD.days} days. If rates rose a "
        f"quarter point, it would save about {dollars(round(higher - now, -2))} over the term."
    )
    yield Move(name="rate_hold", worth=round(higher - now, 2), text=text)


def _new_home_relief(household: Household, priced: Priced) -> Iterator[Move]:
    if not priced.deal.new_home:
        return
    relief = relief_for(priced.deal.price, max(household.day, first_day()), first_time=priced.deal.first_time)
    if relief.last_day and month_of(relief.last_day) - month_of(household.day) <= NEAR_MONTHS:
        text = (
            f"If you buy a new home, sign by {day_name(relief.last_day)}. Until then its relief from HST is "
            f"{dollars(relief.amount)}, and after it {dollars(relief.afterwards)}."
        )
        yield Move(name="new_home_relief", worth=round(relief.amount - relief.afterwards, 2), text=text)
