"""This week's to-dos."""

from collections.abc import Iterator
from itertools import islice

from hdis_services.memo.content import Item, Need, Section, in_order, section
from hdis_shared.base.formats import dollars, listed
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.policy.schema import MemoRules


def to_dos(state: Assessment, rules: MemoRules) -> Section:
    action = need(state.decision).action
    steps = _offering(state) if is_buy(action) else _preparing(state) if action == "PREPARE" else _waiting(state)
    return section("To do", [*islice(_chores(state), rules.most_chores), *steps, *_selling(state)])


def _chores(state: Assessment) -> Iterator[Item]:
    """What keeps the call from being trusted, the most serious first."""
    purchase = need(state.purchase)
    if not state.data.supply_known:
        yield Item(text="Add the missing sales and listings, on the Data page.", need=Need.IMPORTANT)
    elif state.data.stale or "data_health" in need(state.decision).failed_guards:
        yield Item(text="Bring in the overdue figures, on the Data page.", need=Need.IMPORTANT)
    if typical := [key for key in ("price", "rent") if key in purchase.assumed]:
        yield Item(text=f"Add your own {listed(typical)} to your numbers.", need=Need.USEFUL)


def _waiting(state: Assessment) -> Iterator[Item]:
    purchase = need(state.purchase)
    yield from in_order(affording.steps(purchase), Need.IMPORTANT, Need.USEFUL, Need.DETAIL)
    if purchase.sale:
        return
    if need(state.decision).action == "WAIT_OR_RENT":
        yield Item(text="If your lease is ending, renew it or go month to month.", need=Need.USEFUL)
    yield Item(text="Keep what you have saved for closing somewhere safe.", need=Need.USEFUL)


def _preparing(state: Assessment) -> Iterator[Item]:
    purchase = need(state.purchase)
    yield from in_order(affording.steps(purchase), Need.CENTRAL, Need.IMPORTANT, Need.USEFUL, Need.DETAIL)
    if purchase.loan and purchase.financing.passed:
        yield Item(text="Ask a lender for a pre-approval with a rate hold.", need=Need.IMPORTANT)
    yield Item(text="View homes, to learn what they sell for.", need=Need.USEFUL)


def _offering(state: Assessment) -> Iterator[Item]:
    purchase = need(state.purchase)
    if purchase.loan:
        yield Item(text="Get your mortgage pre-approval in writing.", need=Need.IMPORTANT)
    review = "a lawyer's review of the status certificate" if state.segment == "condo" else "a home inspection"
    conditions = f"{'financing and on ' * bool(purchase.loan)}{review}"
    yield Item(text=f"Make any offer conditional on {conditions}.", need=Need.CENTRAL)
    yield from in_order(affording.steps(purchase), Need.IMPORTANT, Need.USEFUL, Need.DETAIL)
    yield Item(text="Go by nearby sales, and be ready to walk away.", need=Need.USEFUL)


def _selling(state: Assessment) -> Iterator[Item]:
    if sale := need(state.purchase).sale:
        yield Item(text=f"Check your home's value: all this assumes {dollars(sale.value)}.", need=Need.IMPORTANT)
        if sale.penalty:
            breaking = f"Breaking it costs about {dollars(round(sale.penalty, -2))}."
            yield Item(text=f"Ask your lender about porting your mortgage. {breaking}", need=Need.USEFUL)
