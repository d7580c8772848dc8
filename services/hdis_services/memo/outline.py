"""The memo step: an assessment and its earlier weeks in, a memo out."""

from collections.abc import Sequence
from datetime import date

from hdis_services.memo import words as memos
from hdis_services.memo.changes import what_changed
from hdis_services.memo.content import Memo, Narration, clipped
from hdis_services.memo.fine_print import fine_print, footer
from hdis_services.memo.length import shortened
from hdis_services.memo.market import narration_by_rules, the_market
from hdis_services.memo.purchase import affordability
from hdis_services.memo.signs import the_signs, what_would_change
from hdis_services.memo.todo import to_dos
from hdis_shared.base.dates import week_ending
from hdis_shared.base.formats import capital, day_name, month_name
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import advice
from hdis_shared.buyers.files import DEFAULT
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.series import Area
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.memo import MemoRecord
from hdis_shared.model.week import Week
from hdis_shared.policy.schema import Policy
from hdis_shared.wording import briefing, call


def compose(
    state: Assessment,
    weeks: Sequence[Week],
    policy: Policy,
    *,
    narration: Narration | None = None,
    replaces: MemoRecord | None = None,
) -> Memo:
    """`weeks` are the earlier ones on record, oldest first."""
    decision, narration = need(state.decision), narration or narration_by_rules(state)
    reissue = [memos.replaces(replaces, state.buyer.profile, state.policy_hash)] if replaces else []
    household = Household.of(state, policy)
    whole = Memo(
        notices=(*call.notices(state), *reissue),
        title=title(state.as_of),
        subject=subject(state.buyer, state.figures_area, state.as_of),
        week_ending=week_ending(state.as_of),
        action=decision.action,
        call=call.title(state),
        basis=f"Figures to {month_name(state.month)}. Confidence: {decision.confidence}.",
        summary=(call.why(state), *narration.lines, advice(state, household)),
        summary_source=narration.source,
        sections=(
            the_signs(state),
            affordability(state, household),
            what_changed(state, weeks, policy),
            the_market(state, weeks),
            to_dos(state, household, policy.memo),
            what_would_change(state),
        ),
        fine_print=fine_print(state, narration),
        footer=footer(policy),
    )
    return shortened(whole)


def title(as_of: date) -> str:
    return f"Housing memo, week ending {day_name(week_ending(as_of))}"


def subject(buyer: Buyer, area: Area, as_of: date) -> str:
    name = clipped(buyer.profile.name or "") or ("" if buyer.id == DEFAULT else clipped(buyer.id))
    market = f"{briefing.market_of(buyer.profile.segment, area)}, as of {day_name(as_of)}"
    return f"For {name}: {market}" if name else capital(market)
