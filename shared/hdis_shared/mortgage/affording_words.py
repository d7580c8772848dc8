"""Whether a buyer can afford a purchase, and what to do about their money, in words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from hdis_shared.base.formats import counted, dollars, listed
from hdis_shared.base.money import dollars_up, show
from hdis_shared.model.condition import Condition
from hdis_shared.model.household import Ceiling, Funds, SavingsPlan
from hdis_shared.model.purchase import Purchase, Standing
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.mortgage.rules import rules_on

NOT_COVERED = (
    "Not covered: HST on a new home, the taxes on buyers who are not citizens or permanent residents, "
    "home insurance, moving, and a lender's own limits."
)
STANDING_WORDS: dict[Standing, str] = {
    "passed": "Yes",
    "failed": "No",
    "income not checked": "Income not checked",
    "cash not checked": "Cash not checked",
    "not checked": "Not checked",
}
_LIMITS = {
    "minimum_down": "the minimum down payment",
    "insured_amortization": "the longest that an insured loan may run",
    "cash": "your cash",
    "gds": "your income",
    "tds": "your income and debts",
}


class Verdict(NamedTuple):
    tone: Literal["good", "bad", "caution", "unknown"]
    title: str
    detail: str


def verdict(purchase: Purchase | Cost, *, ceiling: bool = True) -> Verdict:
    """Can they afford it, which check fails, and up to what price."""
    financing, ready, price = purchase.financing, purchase.readiness, dollars(purchase.price)
    most, to_close = [], f"the {dollars(purchase.cash_to_close)} to close"
    if ready and ready.highest and ceiling:
        most = [up_to(ready.highest, checked_cash=financing.cash != "not checked")]
    elif ready and not ready.highest and financing.stress_test != "not checked":
        most = ["No price passes: the bills, debts or closing costs alone are beyond these means."]
    match financing.standing:
        case "failed":
            detail = " ".join([*obstacles(purchase), *most])
            if ready and ready.plan and ready.plan.possible_today:
                return Verdict("caution", f"{price} needs a different down payment", detail)
            if financing.terms == "failed" and "failed" not in {financing.cash, financing.stress_test}:
                return Verdict("bad", f"No lender can make this loan on {price}", detail)
            return Verdict("bad", f"You cannot yet afford {price}", detail)
        case "not checked":
            return Verdict("unknown", "Not checked: can you afford it?", "Add your income and your cash to find out.")
        case "income not checked":
            detail = f"Your cash covers {to_close}. Add your income to see if you qualify."
            return Verdict("unknown", f"You have the cash for {price}", detail)
        case "cash not checked":
            detail = " ".join([*most, f"Add your cash to see if it covers {to_close}."])
            return Verdict("unknown", f"Your income qualifies for {price}", detail)
    lender = "you pass the lender's stress test" if purchase.loan else "nothing is borrowed"
    detail = " ".join([f"Your cash covers {to_close}, and {lender}.", *most])
    return Verdict("caution" if ready and ready.reserve_advised else "good", f"You can afford {price}", detail)


def up_to(ceiling: Ceiling, *, checked_cash: bool = True) -> str:
    limit = f", set by {limits(ceiling)}" if ceiling.limited_by else ""
    all_in = " with all your cash put in" * (checked_cash and "cash" not in ceiling.limited_by)
    return f"Your limit is about {dollars(ceiling.round_price)}{all_in}{limit}."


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
    return [*savings_plan(purchase), *filter(None, [reserve_warning(purchase)]), *programmes(purchase)]


def savings_plan(purchase: Purchase | Cost) -> list[str]:
    plan = purchase.readiness and purchase.readiness.plan
    return list(_plan(plan, purchase)) if plan else []


def _plan(plan: SavingsPlan, purchase: Purchase | Cost) -> Iterator[str]:
    down = f"{dollars_up(plan.down_payment)} down"
    if not plan.lacking:
        yield f"Put {down} instead of {dollars(purchase.down_payment)}. You have the cash, and would then qualify."
        return
    aim = "close" if plan.down_payment == purchase.down_payment else "qualify and close"
    goal = f"Save {dollars_up(plan.lacking)} more, to {aim} with {down}."
    if not plan.monthly_saving or plan.months is None:
        yield f"{goal} Add what you can save a month to get a date."
    elif plan.ready_on is None:
        yield f"{goal} At {dollars(plan.monthly_saving)} a month that is out of reach, so look at a lower price."
    else:
        when = f"{plan.ready_on:%B %Y}, in {counted(plan.months, 'month')}"
        yield f"{goal} At {dollars(plan.monthly_saving)} a month you get there by {when}, at today's price."
    if plan.smaller_down is not None:
        yield f"Or put {show(plan.smaller_down)} down, which your cash covers today."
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
    left = ready.left_after_closing or 0
    return (
        f"Closing would leave you {f'only {dollars(left)}' if left >= 1 else 'with nothing'}. "
        f"Keep back about {dollars(round(ready.reserve_advised, -2))}, which is three months of owning costs."
    )


def programmes(purchase: Purchase | Cost) -> list[str]:
    """The FHSA and the Home Buyers' Plan: what counts, what is owed, and by when."""
    ready, funds = purchase.readiness, purchase.funds
    if not ready or not funds:
        return []
    rules, lines = rules_on(ready.rules_day), list(_locked(funds, owns=purchase.sale is not None))
    if funds.fhsa:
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


def _locked(funds: Funds, *, owns: bool) -> Iterator[str]:
    if funds.locked and owns and not (funds.fhsa or funds.rrsp):
        yield f"The {dollars(funds.locked)} in your FHSA and RRSP is not counted: an owner cannot take it out tax-free."
    elif funds.locked:
        yield f"{dollars(funds.locked)} of your RRSP is over the Home Buyers' Plan's limit, and is not counted."


def tax_credit(purchase: Purchase | Cost) -> str | None:
    credit = purchase.readiness.tax_credit if purchase.readiness else 0
    return (
        f"Claim the Home Buyers' Amount on that year's tax return: it is worth {dollars(credit)}." if credit else None
    )
