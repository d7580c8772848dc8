"""A cost's sums, line by line, and the rules that it rests on."""

from typing import NamedTuple

from hdis_shared.base.formats import counted, day_name, listed
from hdis_shared.base.money import show
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.mortgage.rules import rules_on

RULE_NAMES = {
    "down_payment": "the minimum down payment",
    "premium": "mortgage insurance",
    "premium_tax": "the tax on mortgage insurance",
    "insured_amortization": "30-year insured loans",
    "stress_test": "the stress test",
    "ontario_tax": "Ontario's land transfer tax",
    "toronto_tax": "Toronto's land transfer tax",
    "toronto_fee": "Toronto's administration fee",
    "non_canadians": "the ban and taxes on non-Canadians",
    "new_home": "HST on a new home",
    "rebate_share": "the sharing of rebates",
    "fhsa": "the FHSA's deadline",
    "home_buyers_plan": "Home Buyers' Plan repayments",
    "home_buyers_amount": "the Home Buyers' Amount",
    "penalty": "mortgage penalties",
    "selling": "the costs of selling",
    "bridge": "bridge loans",
}


class Sum(NamedTuple):
    title: str
    total: float
    lines: dict[str, float]  # they add up to the total; those of nothing are left out


def _sum(title: str, total: float, lines: dict[str, float]) -> Sum:
    return Sum(title, total, {label: amount for label, amount in lines.items() if amount})


def deal(cost: Cost) -> str:
    return (
        f"{show(cost.price)} with {show(cost.down_payment)} down ({cost.down_payment / cost.price:.1%}), "
        f"at {cost.mortgage_rate:g}% over {counted(cost.amortization_years, 'year')}"
    )


def from_the_market(cost: Cost) -> str | None:
    used = ", and ".join(cost.assumed[key] for key in ("price", "mortgage_rate") if key in cost.assumed)
    return f"It uses {used}." if used else None


def loan(cost: Cost) -> Sum:
    borrowed = round(cost.price - cost.down_payment, 2)
    return _sum("Loan", cost.loan, {"Price less down payment": borrowed, "Mortgage insurance": cost.insurance_premium})


def closing(cost: Cost) -> Sum:
    lines = {
        "Down payment": cost.down_payment,
        "Tax on mortgage insurance": cost.premium_tax,
        "Ontario land transfer tax": cost.ontario_tax,
        "Ontario first-time refund": -cost.ontario_rebate,
        "Toronto land transfer tax": cost.toronto_tax,
        "Toronto first-time rebate": -cost.toronto_rebate,
        "Toronto administration fee": cost.toronto_fee,
        "Tax on non-Canadians": cost.non_canadian_tax,
        "Lawyer and other costs": cost.closing_costs,
    }
    return _sum("Cash to close", cost.cash_to_close, lines)


def monthly(cost: Cost) -> Sum:
    lines = {
        "Mortgage payment": cost.payment,
        "Property tax": cost.property_tax,
        "Heat": cost.heat,
        "Condo fee": cost.condo_fee,
    }
    return _sum("Monthly cost of owning", cost.monthly_cost, lines)


def sale(cost: Cost) -> Sum | None:
    if not (sold := cost.sale):
        return None
    lines = {
        "Sale price": sold.value,
        "Commission": -sold.commission,
        "HST on the commission": -sold.commission_tax,
        "Legal fees": -sold.legal,
        "Mortgage to repay": -sold.mortgage,
        "Penalty for breaking it": -sold.penalty,
    }
    return _sum("What your sale leaves", sold.proceeds, lines)


def funds(cost: Cost) -> Sum | None:
    """None when the cash is not known, or is all there is to say."""
    if not (held := cost.funds):
        return None
    lines = {
        "Savings": round(held.savings - held.fhsa - held.rrsp, 2),
        "FHSA": held.fhsa,
        "RRSP, Home Buyers' Plan": held.rrsp,
        "Cannot be taken out tax-free": -held.locked,
        "From your sale": held.proceeds,
        "Kept in reserve": -held.reserve,
    }
    found = _sum("Cash you can use", held.usable, lines)
    return None if set(found.lines) <= {"Savings"} else found


def stress_test(cost: Cost) -> str | None:
    """The lender's two ratios. None without an income."""
    financing = cost.financing
    limits = {condition.name: condition.threshold for condition in financing.conditions}
    if "gds" not in limits:
        return None if financing.gds is None else "There is no stress test, since nothing is borrowed."
    debts = ""
    if financing.tds != financing.gds:
        debts = f", and {financing.tds:.1%} with your debts (their limit is {limits['tds']:.0%})"
    return (
        f"Lenders test you at {financing.qualifying_rate:g}%. Housing would take {financing.gds:.1%} of your income "
        f"(their limit is {limits['gds']:.0%}){debts}."
    )


def duration(months: int) -> str:
    years, over = divmod(months, 12)
    return " ".join(counted(number, unit) for number, unit in ((years, "year"), (over, "month")) if number)


def assumed(words: dict[str, str]) -> str | None:
    return f"Assumed: {'; '.join(words.values())}." if words else None


def rules_used(cost: Cost) -> list[str]:
    """The keys of `cost.rules` that touched these figures."""
    ready, held = cost.readiness, cost.funds
    used = {
        "premium": cost.insurance_premium,
        "premium_tax": cost.premium_tax,
        "insured_amortization": cost.insurance_premium and cost.amortization_years > 25,
        "stress_test": cost.financing.gds,
        "toronto_tax": cost.toronto_tax,
        "toronto_fee": cost.toronto_fee,
        "non_canadians": cost.non_canadian_tax,
        "new_home": ready.relief,
        "rebate_share": cost.ontario_rebate and cost.rebate_share < 1,
        "fhsa": held and held.fhsa and rules_on(cost.as_of).fhsa.yearly,
        "home_buyers_plan": held and held.rrsp,
        "home_buyers_amount": ready.tax_credit,
        "penalty": cost.sale and cost.sale.penalty,
        "selling": cost.sale,
        "bridge": ready.bridge,
    }
    return [name for name in cost.rules if used.get(name, True)]


def provenance(cost: Cost) -> str:
    hearsay = listed(RULE_NAMES[name] for name in rules_used(cost) if cost.rules[name].second_hand)
    confirm = f" Confirm what rests on second-hand sources: {hearsay}." if hearsay else ""
    return f"An estimate under the rules of {day_name(cost.as_of)}, not a lender's offer.{confirm}"
