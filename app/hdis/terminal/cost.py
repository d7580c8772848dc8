"""A purchase's cost as the terminal shows it."""

import textwrap
from collections.abc import Iterator

from hdis_shared.model.cost import Cost
from hdis_shared.mortgage.money import show
from hdis_shared.wording.conditions import condition_text
from hdis_shared.wording.formats import dollars

_LIMITS = {
    "minimum_down": "the minimum down payment",
    "insured_amortization": "the longest amortization of an insured loan",
    "cash": "your cash",
    "gds": "the GDS limit",
    "tds": "the TDS limit",
}


def as_text(cost: Cost) -> str:
    loan = {"Price less down payment": cost.price - cost.down_payment, "Insurance premium": cost.insurance_premium}
    closing = {
        "Down payment": cost.down_payment,
        "Tax on the premium": cost.premium_tax,
        "Ontario land transfer tax": cost.ontario_tax,
        "Ontario first-time refund": -cost.ontario_rebate,
        "Toronto land transfer tax": cost.toronto_tax,
        "Toronto first-time rebate": -cost.toronto_rebate,
        "Other closing costs": cost.closing_costs,
    }
    monthly = {
        "Mortgage payment": cost.payment,
        "Property tax": cost.property_tax,
        "Heat": cost.heat,
        "Condo fee": cost.condo_fee,
    }
    notes = [f"Assumed: {'; '.join(cost.assumed.values())}."] if cost.assumed else []
    notes.append(f"Rules of {cost.as_of}. An estimate, not a lender's offer and not financial advice.")
    return "\n".join(
        [
            f"{show(cost.price)} with {show(cost.down_payment)} down ({cost.down_payment / cost.price:.1%}), "
            f"at {cost.mortgage_rate:g}% over {cost.amortization_years} years",
            *_sum("Loan", cost.loan, loan),
            *_sum("Cash to close", cost.cash_to_close, closing),
            *_sum("Monthly cost of owning", cost.monthly_cost, monthly),
            "",
            *_checks(cost),
            "",
            *(textwrap.fill(note, 100) for note in notes),
        ]
    )


def _sum(title: str, total: float, parts: dict[str, float]) -> Iterator[str]:
    yield f"\n{title:<32}{f'${total:,.2f}':>16}"
    yield from (f"  {label:<30}{amount:>16,.2f}" for label, amount in parts.items() if amount)


def _checks(cost: Cost) -> Iterator[str]:
    financing = cost.financing
    for condition in financing.conditions:
        if condition.name == "cash":
            yield (
                "Your cash covers the closing."
                if condition.met
                else f"You are {show(condition.distance or 0)} short of the cash to close."
            )
    if financing.stress_test == "not checked":
        yield "Stress test: not checked. Add --income for it, and for the highest price you qualify for."
        return
    if cost.loan:
        yield f"Stress test at {financing.qualifying_rate:g}%: {financing.stress_test}"
        yield from (f"  {condition_text(c)}" for c in financing.conditions if c.name in {"gds", "tds"})
    else:
        yield "Stress test: not needed, since nothing is borrowed."
    if cost.highest is None:
        yield "No price passes: the bills, debts or closing costs alone are beyond these means."
        return
    limits = " and ".join(_LIMITS[name] for name in cost.highest.limited_by)
    yield (
        f"Highest price you qualify for: {dollars(cost.highest.price)} with {dollars(cost.highest.down_payment)} down"
        + (f", set by {limits}." if limits else ".")
    )
