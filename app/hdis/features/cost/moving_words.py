"""An owner's sale in words: porting or breaking the mortgage, a bridge loan, and which deal to do first."""

from hdis_shared.base.formats import counted, dollars
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.cost_report import Cost
from hdis_shared.mortgage.rules import rules_on


def porting(purchase: Purchase | Cost) -> str | None:
    sale, port = purchase.sale, purchase.readiness and purchase.readiness.porting
    if not sale or not sale.mortgage or not purchase.loan:
        return None
    if sale.months_left is None:
        return "Add your mortgage's rate and the months until it renews, to compare porting it with breaking it."
    if not port:
        return "Your mortgage is up for renewal, so you can leave it with no penalty."
    gain, left = port.penalty_saved + port.interest_saved, counted(sale.months_left, "month")
    if gain < 1:
        return (
            f"Breaking your mortgage costs no more than porting it: the lower rate saves about "
            f"{dollars(-port.interest_saved)} over the {left} left, against a penalty of {dollars(port.penalty_saved)}."
        )
    interest = f"{'saves' if port.interest_saved >= 0 else 'costs'} {dollars(abs(port.interest_saved))} of interest"
    return (
        f"Ask your lender to port your mortgage, which is about {dollars(gain)} better than breaking it. It avoids a "
        f"penalty of {dollars(port.penalty_saved)}, and at a blended {port.blended_rate:.2f}% it {interest} over the "
        f"{left} left."
    )


def bridge(purchase: Purchase | Cost) -> str | None:
    if not purchase.readiness or not (loan := purchase.readiness.bridge):
        return None
    longest = rules_on(purchase.readiness.rules_day).bridge.longest_days
    stand_in = " Your mortgage rate stands in for prime here." if loan.prime is None else ""
    return (
        f"If you close on the new home {counted(loan.days, 'day')} before the old, a bridge loan of "
        f"{dollars(loan.amount)} costs about {dollars(loan.low)} to {dollars(loan.high)}. "
        f"It needs a firm sale, and lasts up to {longest} days.{stand_in}"
    )


def which_first(purchase: Purchase | Cost) -> list[str]:
    if not (sale := purchase.sale):
        return []
    return [
        "Sell first, and you know what you have. The risk is finding no home in time: each 1% that prices rise "
        f"before you buy costs you {dollars(purchase.price / 100)}.",
        f"Buy first, and you carry both homes, at {dollars(sale.staying)} for each month that yours is unsold. Each 1% "
        f"off its price costs you {dollars(sale.value / 100)}, and with no firm sale there is no bridge loan.",
    ]


def advice(purchase: Purchase | Cost) -> list[str]:
    """All of the above that applies. Empty for a buyer with no home to sell."""
    return [*filter(None, [porting(purchase), bridge(purchase)]), *which_first(purchase)]
