"""This week's to-dos."""

from collections.abc import Collection, Iterator
from itertools import islice

from hdis_services.memo.content import Item, Need, Section, briefly, in_order, section
from hdis_shared.base.formats import dollars, listed
from hdis_shared.budget.actions import actions, first_steps
from hdis_shared.budget.household import Household
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage import affording_words as affording
from hdis_shared.policy.schema import MemoPolicy

FIRST_STEPS = 3


def to_dos(state: Assessment, household: Household, method: MemoPolicy) -> Section:
    """The plan's first three steps, and then as much of the rest as the memo has room for."""
    action, purchase = need(state.decision).action, need(state.purchase)
    moves = actions(household, action)
    planned = list(islice(first_steps(household, moves, purchase), FIRST_STEPS))
    money = [line for line in _money(purchase, {move.name for move in moves}) if line not in planned]
    steps = _offering if is_buy(action) else _preparing if action == "PREPARE" else _waiting
    first = (briefly(line, Need.CENTRAL) for line in planned)
    return section(
        "To do", [*first, *islice(_chores(state), method.most_chores), *steps(state, money), *_selling(state)]
    )


def _money(purchase: Purchase, said: Collection[str]) -> list[str]:
    """What the purchase itself needs, where no action has said it."""
    saving = affording.savings_plan(purchase)
    lines = [*(saving[:1] if "fhsa" in said else saving), affording.reserve_warning(purchase)]
    return [*filter(None, lines), *affording.programmes(purchase)]


def _chores(state: Assessment) -> Iterator[Item]:
    """What keeps the call from being trusted, the most serious first."""
    purchase = need(state.purchase)
    if not state.data.supply_known:
        yield Item(text="Add the missing sales and listings, on the Data page.", need=Need.IMPORTANT)
    elif state.data.stale or "data_health" in need(state.decision).failed_guards:
        yield Item(text="Bring in the overdue figures, on the Data page.", need=Need.IMPORTANT)
    if typical := [key for key in ("price", "rent") if key in purchase.assumed]:
        yield Item(text=f"Add your own {listed(typical)} to your numbers.", need=Need.USEFUL)


def _waiting(state: Assessment, money: list[str]) -> Iterator[Item]:
    purchase = need(state.purchase)
    yield from in_order(money, Need.IMPORTANT, Need.USEFUL, Need.DETAIL)
    if purchase.sale:
        return
    if need(state.decision).action == "WAIT_OR_RENT":
        yield Item(text="If your lease is ending, renew it or go month to month.", need=Need.USEFUL)
    yield Item(text="Keep what you have saved for closing somewhere safe.", need=Need.USEFUL)


def _preparing(state: Assessment, money: list[str]) -> Iterator[Item]:
    yield from in_order(money, Need.IMPORTANT, Need.USEFUL, Need.DETAIL)
    yield Item(text="View homes, to learn what they sell for.", need=Need.USEFUL)


def _offering(state: Assessment, money: list[str]) -> Iterator[Item]:
    purchase = need(state.purchase)
    review = "a lawyer's review of the status certificate" if state.segment == "condo" else "a home inspection"
    conditions = f"financing and on {review}" if purchase.loan else review
    yield Item(text=f"Make any offer conditional on {conditions}.", need=Need.CENTRAL)
    yield from in_order(money, Need.IMPORTANT, Need.USEFUL, Need.DETAIL)
    yield Item(text="Go by nearby sales, and be ready to walk away.", need=Need.USEFUL)


def _selling(state: Assessment) -> Iterator[Item]:
    if sale := need(state.purchase).sale:
        yield Item(text=f"Check your home's value: all this assumes {dollars(sale.value)}.", need=Need.IMPORTANT)
        if sale.penalty:
            breaking = f"Breaking it costs about {dollars(round(sale.penalty, -2))}."
            yield Item(text=f"Ask your lender about porting your mortgage. {breaking}", need=Need.USEFUL)
