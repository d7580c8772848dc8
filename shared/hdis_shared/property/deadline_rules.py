"""A property's deadlines, from its agreement's terms."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from hdis_shared.base.clock import TORONTO
from hdis_shared.buyers.profile import Profile
from hdis_shared.property.business_days import business_day, closed_for, holidays_between
from hdis_shared.property.deadline_words import weekday_name
from hdis_shared.property.deadlines import DEADLINES, Deadline, DeadlineName, Moment
from hdis_shared.property.state import Details, Property

DEPOSIT_WITHIN = timedelta(hours=24)
REQUISITIONS_BEFORE = timedelta(days=14)
BINDER_BUSINESS_DAYS, SAVINGS_BUSINESS_DAYS = 5, 10  # before closing
CONDITIONS: dict[DeadlineName, str] = {
    "financing": "financing_days",
    "inspection": "inspection_days",
    "status_certificate": "status_days",
}


def deadlines_of(state: Property, profile: Profile) -> tuple[Deadline, ...]:
    """The soonest first. One whose dates are not known is left out."""
    details = state.details
    found = {each.name: each for each in (*_after_acceptance(details), *_before_closing(details, profile))}
    found |= {name: Deadline(name=name, due=due, typed=True) for name, due in own_dates(details).items()}
    ordered = sorted(found.values(), key=lambda each: (each.due.day, DEADLINES.index(each.name)))
    return tuple(each.model_copy(update={"done": bool({each.name, "closing"} & state.done.keys())}) for each in ordered)


def own_dates(details: Details) -> dict[DeadlineName, Moment]:
    """Those copied from the agreement."""
    return {name: due for name in DEADLINES if (due := getattr(details, f"{name}_due", None))}


def _after_acceptance(details: Details) -> Iterator[Deadline]:
    if not details.accepted:
        return
    accepted = details.accepted.day
    if isinstance(exactly := details.accepted.value, datetime):  # in UTC, as the clocks may change that night
        due = (exactly.astimezone(UTC) + DEPOSIT_WITHIN).astimezone(TORONTO)
        yield Deadline(name="deposit", due=Moment(day=due.date(), at=due.time()))
    else:
        yield Deadline(name="deposit", due=Moment(day=accepted + DEPOSIT_WITHIN))
    for name, key in CONDITIONS.items():
        if days := getattr(details, key):
            end = business_day(accepted, days)
            yield Deadline(name=name, due=Moment(day=end), skipped=holidays_between(accepted, end))


def _before_closing(details: Details, profile: Profile) -> Iterator[Deadline]:
    if not (closing := details.closing):
        return
    days: dict[DeadlineName, date] = {
        "requisition": business_day(closing - REQUISITIONS_BEFORE + timedelta(days=1), -1),
        "insurance": business_day(closing, -BINDER_BUSINESS_DAYS),
        "funds": business_day(closing, -1),
        "closing": closing,
    }
    if profile.fhsa:
        days["fhsa_withdrawal"] = business_day(closing, -SAVINGS_BUSINESS_DAYS)
    if profile.rrsp:
        days["hbp_withdrawal"] = business_day(closing, -SAVINGS_BUSINESS_DAYS)
    earliest = min(business_day(details.accepted.day, 1), closing) if details.accepted else date.min  # a quick closing
    yield from (Deadline(name=name, due=Moment(day=max(day, earliest))) for name, day in days.items())


def impossible_dates(details: Details) -> dict[str, str]:
    """What is wrong with the dates, by the key to correct."""
    accepted, closing = details.accepted and details.accepted.day, details.closing
    if closing and accepted and closing <= accepted:
        return {
            "closing": f"The closing, {weekday_name(closing)}, must come after the acceptance, "
            f"{weekday_name(accepted)}. Correct one of the two."
        }
    if closing and (reason := closed_for(closing)):
        choices = " or ".join(weekday_name(business_day(closing, step)) for step in (-1, 1))
        return {"closing": f"Nothing can close on {weekday_name(closing)}: it is {reason}. Choose {choices}."}
    typed = own_dates(details)
    ends = {f"{name}_due": (name, due.day) for name, due in typed.items()}
    for name, key in CONDITIONS.items():
        if accepted and name not in typed and (days := getattr(details, key)):
            ends[key] = name, business_day(accepted, days)
    wrong = {}
    for key, (name, day) in ends.items():
        deadline = f"The {name.replace('_', ' ')} deadline, {weekday_name(day)},"
        if closing and day > closing:
            wrong[key] = f"{deadline} would come after the closing, {weekday_name(closing)}. Correct one of the two."
        elif accepted and day < accepted:
            wrong[key] = f"{deadline} would come before the acceptance, {weekday_name(accepted)}. Correct one of them."
    return wrong
