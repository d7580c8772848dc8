"""The memo step: an assessment and its earlier weeks in, a memo out."""

from collections.abc import Sequence
from datetime import date

from hdis_services.memo.call import what_would_change, why
from hdis_services.memo.changes import signal_changed, what_changed
from hdis_services.memo.chart import chart
from hdis_services.memo.content import Memo, Narration, clipped
from hdis_services.memo.downside import downside, rent_or_buy
from hdis_services.memo.fine_print import fine_print, footer
from hdis_services.memo.market import market_state
from hdis_services.memo.opening import narration_by_rules, notices, verdict
from hdis_services.memo.regret import regret_balance
from hdis_services.memo.todo import to_dos
from hdis_shared.base.dates import week_ending
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Decision
from hdis_shared.model.memo import MemoRecord
from hdis_shared.model.week import Week
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.formats import capital, day_name
from hdis_shared.wording.labels import ACTION_WORDS


def compose(
    state: Assessment,
    weeks: Sequence[Week],
    policy: Policy,
    *,
    narration: Narration | None = None,
    replaces: MemoRecord | None = None,
) -> Memo:
    """`weeks` are the earlier ones on record, oldest first."""
    decision = need(state.decision)
    narration = narration or narration_by_rules(state)
    last = weeks[-1] if weeks else None
    changes = what_changed(state, last)
    if signal_changed(state, last):
        changes = changes.model_copy(update={"chart": chart(state, policy)})
    return Memo(
        notices=(*notices(state), *([_reissue(replaces)] if replaces else [])),
        title=title(state.as_of),
        subject=subject(state.buyer, state.as_of),
        week_ending=week_ending(state.as_of),
        action=decision.action,
        call=ACTION_WORDS[decision.action],
        basis=_basis(decision),
        summary=(verdict(state), *narration.lines),
        summary_source=narration.source,
        sections=(
            changes,
            market_state(state),
            downside(state),
            rent_or_buy(state),
            regret_balance(state, weeks, policy),
            why(state),
            what_would_change(state),
            to_dos(state, policy.memo),
        ),
        fine_print=fine_print(state, narration),
        footer=footer(state.policy_version, state.policy_hash),
    )


def title(as_of: date) -> str:
    return f"Housing memo, week ending {day_name(week_ending(as_of))}"


def subject(buyer: Buyer, as_of: date) -> str:
    profile = buyer.profile
    name = clipped(profile.name or "") or ("" if buyer.id == "default" else clipped(buyer.id))
    market = f"{SEGMENT_LABELS[profile.segment]} in {AREA_LABELS[profile.area]}, as of {day_name(as_of)}"
    return f"For {name}: {market}" if name else capital(market)


def _basis(decision: Decision) -> str:
    lowered = "" if decision.action == decision.table_action else ", lowered by safety checks"
    return f"By row {decision.row} of the decision table{lowered}. Confidence: {decision.confidence}."


def _reissue(earlier: MemoRecord) -> str:
    return (
        f"Reissued: the action changed. This replaces the memo of {day_name(earlier.as_of)}, "
        f"which said {earlier.action} and is kept."
    )
