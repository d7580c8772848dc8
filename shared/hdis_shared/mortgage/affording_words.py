"""Whether a buyer can afford a purchase, and what to do about their money, in words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from hdis_shared.base.formats import counted, day_name, dollars, listed
from hdis_shared.base.money import dollars_up, show
from hdis_shared.model.condition import Condition
from hdis_shared.model.household import Ceiling, Funds, Readiness, ReserveSpent, SavingsPlan
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.mortgage.rules import rules_on

Tone = Literal["good", "bad", "caution", "unknown"]
NOT_COVERED = (
    "Not covered: home insurance, moving, a builder's own charges, and a lender's own limits. It takes you to be a "
    "citizen or permanent resident unless you say otherwise: most others are banned from buying, or pay more tax."
)
_LIMITS = {
    "minimum_down": "the minimum down payment",
    "insured_amortization": "the longest that an insured loan may run",
    "cash": "your cash",
    "gds": "your income",
    "tds": "your income and debts",
}
_RESERVE_SPENT: dict[ReserveSpent, str] = {
    "minimum": "break the legal minimum",
    "uninsured": "fall under 20% and add mortgage insurance",
    "qualifying": "fail the lender's stress test",
}


class Verdict(NamedTuple):
    tone: Tone
    title: str
    detail: str


def verdict(purchase: Purchase | Cost, *, ceiling: bool = True) -> Verdict:
    """Would a lender say yes, which check fails, and up to what price."""
    found = _lenders_verdict(purchase, ceiling)
    if ban := ban_on_buying(purchase):
        return Verdict("bad", "You may not be allowed to buy", f"{ban} If you may: {found.title}. {found.detail}")
    return found


def ban_on_buying(purchase: Purchase | Cost) -> str | None:
    ready = purchase.readiness
    until = rules_on(ready.rules_day).non_canadians.banned_until if ready and ready.non_canadian else None
    if ready is None or until is None or ready.rules_day >= until:
        return None
    return (
        f"Most people who are not citizens or permanent residents are banned from buying until {day_name(until)}, and "
        "the ban may be extended. Ask a lawyer if an exception covers you."
    )


def _lenders_verdict(purchase: Purchase | Cost, ceiling: bool) -> Verdict:
    financing, ready, price = purchase.financing, purchase.readiness, dollars(purchase.price)
    most, to_close = [], f"the {dollars(purchase.cash_to_close)} to close"
    covers = "Your cash and your sale cover" if purchase.sale else "Your cash covers"
    if ready and ready.highest and ceiling:
        most = [up_to(ready.highest, checked_cash=financing.cash != "not checked")]
    elif ready and not ready.highest and financing.stress_test != "not checked":
        most = ["No price passes: the bills, debts or closing costs alone are beyond these means."]
    match financing.standing:
        case "failed":
            if ready and ready.plan and ready.plan.possible_today:
                title = f"You cannot buy at {price} with {dollars_up(purchase.down_payment)} down"
                return Verdict("bad", title, " ".join([*obstacles(purchase), _other_down(ready.plan, purchase)]))
            detail = " ".join([*obstacles(purchase), *most])
            if financing.terms == "failed" and "failed" not in {financing.cash, financing.stress_test}:
                return Verdict("bad", f"No lender can make this loan on {price}", detail)
            return Verdict("bad", f"You cannot yet afford {price}", detail)
        case "not checked":
            return Verdict("unknown", "Not checked: can you afford it?", "Add your income and your cash to find out.")
        case "income not checked":
            detail = f"{covers} {to_close}. Add your income to see if you qualify."
            return Verdict("unknown", f"You have the cash for {price}", detail)
        case "cash not checked":
            detail = " ".join([*most, f"Add your cash to see if it covers {to_close}."])
            return Verdict("unknown", f"Your income qualifies for {price}", detail)
    lender = "you pass the lender's stress test" if purchase.loan else "nothing is borrowed"
    detail = " ".join([f"{covers} {to_close}, and {lender}.", *most])
    title = f"A lender would say yes to {price}" if purchase.loan else f"You can pay {price} in cash"
    return Verdict("caution" if ready and ready.reserve_advised else "good", title, detail)


def up_to(ceiling: Ceiling, *, checked_cash: bool = True) -> str:
    limit = f", set by {limits(ceiling)}" if ceiling.limited_by else ""
    all_in = " with all your cash put in" if checked_cash and "cash" not in ceiling.limited_by else ""
    return f"A lender's limit for you is about {dollars(ceiling.round_price)}{all_in}{limit}."


def limits(ceiling: Ceiling) -> str:
    return listed(_LIMITS[name] for name in ceiling.limited_by if name != "gds" or "tds" not in ceiling.limited_by)


def obstacles(purchase: Purchase | Cost) -> list[str]:
    """One sentence for each check that fails."""
    unmet = {condition.name: condition for condition in purchase.financing.conditions if not condition.met}
    if "gds" in unmet:
        unmet.pop("tds", None)
    return [_obstacle(condition, purchase) for condition in unmet.values()]


def _obstacle(condition: Condition, purchase: Purchase | Cost) -> str:
    value, limit = condition.value or 0, condition.threshold
    match condition.name:
        case "cash":
            return f"You are {dollars_up(limit - value)} short of the cash to close."
        case "minimum_down":
            return f"The minimum down payment on {dollars(purchase.price)} is {dollars_up(limit)}."
        case "insured_amortization":
            return f"With under 20% down, this loan can run {limit:g} years at most."
    what = "housing" if condition.name == "gds" else "housing and debts"
    share = f"{value:.1%}" if value - limit >= 0.0005 else f"just over {limit:.0%}"
    return (
        f"You would not qualify: at the stress test's {purchase.financing.qualifying_rate:g}%, {what} would take "
        f"{share} of your income, and lenders allow {limit:.0%}."
    )


def steps(purchase: Purchase | Cost) -> list[str]:
    """What to do about money, the most pressing first. Empty when nothing needs doing."""
    single = (near_twenty(purchase), reserve_warning(purchase), new_home_relief(purchase))
    return [*savings_plan(purchase), *filter(None, single), *programmes(purchase)]


def savings_plan(purchase: Purchase | Cost) -> list[str]:
    plan = purchase.readiness and purchase.readiness.plan
    return list(_plan(plan, purchase)) if plan and not plan.possible_today else []  # the verdict has that cure


def _other_down(plan: SavingsPlan, purchase: Purchase | Cost) -> str:
    down = dollars_up(plan.down_payment) if plan.smaller_down is None else show(plan.smaller_down)
    lender = "" if purchase.financing.stress_test == "not checked" else ", and you would qualify"
    insured = purchase.readiness and purchase.readiness.uninsured
    premium = f" Mortgage insurance then adds {dollars(insured.premium)} to the loan." if insured else ""
    return f"Put {down} down instead: your cash covers that{lender}.{premium}"


def near_twenty(purchase: Purchase | Cost) -> str | None:
    """Said when reaching 20% down takes less cash than the premium that it avoids."""
    whole = purchase.readiness and purchase.readiness.uninsured
    if not whole or whole.more > whole.premium:
        return None
    more = f"{dollars_up(whole.more)} more" if whole.more else "no more cash"
    lacking = f" For that you would have to save {dollars_up(whole.lacking)} in all." if whole.lacking else ""
    return (
        f"It takes {more} at closing to reach 20% down, {dollars_up(whole.down_payment)}, which avoids "
        f"{dollars(whole.premium)} of mortgage insurance.{lacking}"
    )


def new_home_relief(purchase: Purchase | Cost) -> str | None:
    if not (relief := purchase.readiness and purchase.readiness.relief):
        return None
    falls = ""
    if relief.last_day:
        falls = f" Sign by {day_name(relief.last_day)}, after which it is {dollars(relief.afterwards)}."
    return (
        f"A new home to live in earns you {dollars(relief.amount)} of relief from HST.{falls} Have the builder confirm "
        "that the price is after this relief: any that is not credited is cash at closing."
    )


def _plan(plan: SavingsPlan, purchase: Purchase | Cost) -> Iterator[str]:
    down = f"{dollars_up(plan.down_payment)} down"
    aim = "close" if plan.down_payment == purchase.down_payment else "qualify and close"
    goal = f"Save {dollars_up(plan.lacking)} more, to {aim} with {down}."
    if not plan.monthly_saving or plan.months is None:
        yield f"{goal} Add what you can save a month to get a date."
    elif plan.ready_on is None:
        yield f"{goal} At {dollars(plan.monthly_saving)} a month that is out of reach, so look at a lower price."
    else:
        when = f"{plan.ready_on:%B %Y}, in {counted(plan.months, 'month')}"
        yield f"{goal} At {dollars(plan.monthly_saving)} a month you get there by {when}, at today's price."
    if plan.fhsa_room:
        opened = "" if purchase.funds and purchase.funds.fhsa else " Open one now, since room starts only then."
        yield (
            f"Save into an FHSA first, if you are eligible: up to {dollars(plan.fhsa_room)} a year cuts your income "
            f"tax and comes out tax-free.{opened}"
        )


def reserve_warning(purchase: Purchase | Cost) -> str | None:
    ready = purchase.readiness
    if not ready or ready.reserve_advised is None:
        return None
    left, advised = ready.left_after_closing or 0, dollars(round(ready.reserve_advised, -2))
    leaves = f"Closing would leave you {f'only {dollars(left)}' if left >= 1 else 'with nothing'}"
    if ready.reserve_spent_on:
        why = _RESERVE_SPENT[ready.reserve_spent_on]
        return f"{leaves}, since putting less down would {why}. Save until it leaves {advised}, three months' costs."
    return f"{leaves}. Keep back about {advised}, which is three months of owning costs."


def programmes(purchase: Purchase | Cost) -> list[str]:
    """The FHSA and the Home Buyers' Plan: what counts, what is owed, and by when."""
    ready, funds = purchase.readiness, purchase.funds
    if not ready or not funds:
        return []
    rules, lines = rules_on(ready.rules_day), list(_locked(funds, ready, owns=purchase.sale is not None))
    if funds.fhsa and rules.fhsa.yearly:  # before there was such an account, it counts as savings
        lines.append(
            f"Take out your FHSA's {dollars(funds.fhsa)} once you have a signed agreement, in time for closing. "
            f"It is tax-free until {rules.fhsa.days_after_closing} days after, and is never repaid."
        )
    if back := ready.repayment:
        lines.append(
            f"If you take {dollars(back.withdrawn)} from your RRSP in {back.year} under the Home Buyers' "
            f"Plan, repay {dollars(back.yearly)} a year for {back.years} years from {back.first_year}. Make your last "
            f"contribution at least {rules.home_buyers_plan.seasoning_days} days before you withdraw."
        )
    return lines


def _locked(funds: Funds, ready: Readiness, *, owns: bool) -> Iterator[str]:
    if funds.locked and owns and not (funds.fhsa or funds.rrsp):
        yield f"The {dollars(funds.locked)} in your FHSA and RRSP is not counted: an owner cannot take it out tax-free."
    elif funds.locked:
        ask = " If some is in another buyer's name, say how it is split." if ready.rrsp_unsplit else ""
        yield (
            f"{dollars(funds.locked)} of your RRSP is over the Home Buyers' Plan's limit for one person, and is not "
            f"counted.{ask}"
        )


def tax_credit(purchase: Purchase | Cost) -> str | None:
    credit = purchase.readiness.tax_credit if purchase.readiness else 0
    return (
        f"Claim the Home Buyers' Amount on that year's tax return: it is worth {dollars(credit)}." if credit else None
    )
