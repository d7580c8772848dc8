"""This week's to-dos. docs/memo.md lists the rules."""

from collections.abc import Iterator
from itertools import islice

from hdis_services.memo.content import Section, section
from hdis_services.memo.figures import roughly
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import is_buy
from hdis_shared.policy.schema import MemoRules
from hdis_shared.wording.formats import dollars, listed
from hdis_shared.wording.notices import reach_warning


def to_dos(state: Assessment, rules: MemoRules) -> Section:
    return section("This week's to-dos", [*islice(_chores(state), rules.most_chores), *_for_action(state)])


def _chores(state: Assessment) -> Iterator[str]:
    """What keeps the call from being trusted, the most serious first."""
    decision, profile = need(state.decision), state.buyer.profile
    if state.data.stale or "data_health" in decision.failed_guards:
        yield 'Update the data: "hdis status" shows what is overdue and how to get it.'
    if "financing" in decision.failed_guards:
        yield 'Find the price you can close on and qualify for, with "hdis cost".'
    elif reach_warning(decision):
        yield 'Try another price, stay or risk limit with "hdis whatif".'
    if missing := [key for key in ("income", "cash", "rent") if getattr(profile, key) is None]:
        how = ', with "hdis init"' if profile == Profile() else ""
        yield f"Add your {listed(missing)} to your profile{how}."


def _for_action(state: Assessment) -> Iterator[str]:
    action, purchase = need(state.decision).action, need(state.purchase)
    cash = roughly(purchase.cash_to_close)
    if is_buy(action):
        if purchase.loan:
            yield "Confirm your mortgage pre-approval in writing."
        yield f"Offer no more than {dollars(purchase.price)}, going by nearby sales. Be ready to walk away."
        review = "a lawyer's review of the status certificate" if state.segment == "condo" else "a home inspection"
        yield f"Make any offer conditional on {'financing and on ' if purchase.loan else ''}{review}."
    elif action == "PREPARE":
        if purchase.loan:
            yield "Ask a lender for a pre-approval with a rate hold."
        yield f"Keep {cash} within reach for closing. View homes to learn prices, and make no offer."
    else:
        if action == "WAIT_OR_RENT":
            yield "If your lease is ending, renew it or go month to month."
        yield f"Make no offer. Closing would take {cash}, so keep those savings somewhere safe."
