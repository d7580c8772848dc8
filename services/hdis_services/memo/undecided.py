"""The page that stands in for a memo when there is too little data to decide."""

from datetime import date

from hdis_services.memo.content import Memo, section
from hdis_services.memo.fine_print import footer
from hdis_services.memo.outline import subject, title
from hdis_shared.base.dates import week_ending
from hdis_shared.base.formats import listed
from hdis_shared.base.text import printable
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.series import SERIES
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.notices import SYNTHETIC


def no_decision(reason: str, buyer: Buyer, as_of: date, policy: Policy, *, sample: bool) -> Memo:
    """`reason` names what is missing and how to get it."""
    activity = listed(SERIES[name].label for name in policy.needed_activity)
    needs = (
        f"{policy.history.price_months} months in a row of benchmark prices.",
        f"{policy.history.activity_months} months in a row of {activity}.",
        "The Bank of Canada's policy rate, and a five-year mortgage rate.",
    )
    chores = (printable(reason).replace("`", '"'), "The Data page shows what is stored, and what is missing.")
    return Memo(
        notices=(SYNTHETIC,) if sample else (),
        title=title(as_of),
        subject=subject(buyer, buyer.profile.area, as_of),
        week_ending=week_ending(as_of),
        action=None,
        call="No decision",
        basis="There is too little market data.",
        summary=("The market could not be judged, so this page says nothing for or against buying.",),
        summary_source="rules",
        sections=(section("What a decision needs", needs), section("To do", chores)),
        fine_print=(),
        footer=footer(policy),
    )
