"""An owner's choices between two homes: porting or breaking the mortgage, and bridging the two closings."""

from typing import NamedTuple

from hdis_shared.base.money import cents, given
from hdis_shared.model.household import BridgeLoan, HomeToSell, Porting
from hdis_shared.mortgage.pricing import Priced
from hdis_shared.mortgage.rules import MortgageRules

DEPOSIT_SHARE = 0.05  # of the price, paid with the offer


class Overlap(NamedTuple):
    """From closing on the new home to closing on the old."""

    days: int = 30
    prime: float | None = None


def porting(sale: HomeToSell, priced: Priced) -> Porting | None:
    """Interest is reckoned on today's balance, as lenders do in a penalty. None if there is nothing to port."""
    loan = float(priced.closing.loan)
    if not (sale.mortgage and sale.months_left and loan):
        return None
    ported = min(sale.mortgage, loan)
    return Porting(
        blended_rate=round((ported * sale.rate + (loan - ported) * priced.rate) / loan, 3),
        penalty_saved=float(cents(sale.penalty * ported / sale.mortgage)),
        interest_saved=float(cents(ported * (priced.rate - sale.rate) * sale.months_left / 1200)),
    )


def bridge_loan(priced: Priced, overlap: Overlap, rules: MortgageRules) -> BridgeLoan | None:
    """The price less the deposit and the new mortgage, up to what the sale will bring to repay it."""
    proceeds = priced.sale.proceeds if priced.sale else 0.0
    amount = min(proceeds, float(priced.deal.down) - DEPOSIT_SHARE * float(priced.deal.price))
    if amount <= 0:
        return None
    prime, rule = given(overlap.prime, priced.rate), rules.bridge
    low, high = (
        float(cents(amount * (prime + over) / 100 * overlap.days / 365 + fee))
        for over, fee in zip(rule.over_prime, rule.fee, strict=True)
    )
    return BridgeLoan(amount=float(cents(amount)), days=overlap.days, prime=overlap.prime, low=low, high=high)
