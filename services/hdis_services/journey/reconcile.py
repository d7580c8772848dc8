"""From a property's state to everything that follows from it. No result is stored, so none can go stale.

The order is that of the dependencies: the inspection and insurance need nothing; the loan needs the price; the money
needs all three; the offer needs the money and the repairs; the checklist needs the deadlines.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TypeVar

from hdis_services.journey.advisers.inspection import advise_inspection
from hdis_services.journey.advisers.insurance import advise_insurance
from hdis_services.journey.advisers.loan import advise_loan, quotes_for
from hdis_services.journey.advisers.offer import advise_offer
from hdis_services.journey.checklist import checklist, next_task, stage_of
from hdis_services.journey.models.advice import Adviser, InspectionAdvice, LoanAdvice, Risk, ValueAdvice
from hdis_services.journey.models.review import Glance, Money, Review, Task
from hdis_services.journey.money import PropertyPurchase
from hdis_services.journey.value.benchmark import Benchmark
from hdis_services.journey.value.estimate import value_home
from hdis_services.journey.value.learn import weights_on
from hdis_services.journey.words.risks import risk
from hdis_shared.base.errors import UserError
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.place_figures import Local
from hdis_shared.mortgage.pricing import Going
from hdis_shared.policy.schema import BuyerDefaults
from hdis_shared.property.buyer import is_condo
from hdis_shared.property.deadline_rules import deadlines_of
from hdis_shared.property.deadline_words import TO_DO
from hdis_shared.property.deadlines import DEADLINES, Deadline, DeadlineName, Moment
from hdis_shared.property.loan_quotes import LoanQuotes
from hdis_shared.property.sales import Dwelling, Lesson
from hdis_shared.property.state import Certificate, Details, FigureName, Moved, Property
from hdis_shared.property.store import Dossier

T = TypeVar("T")
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Surroundings:
    """All that a review reads beyond the property itself."""

    today: date
    defaults: BuyerDefaults
    profile: Profile
    profile_error: str | None = None  # then `profile` is an empty one, and no money is worked out
    market: Going | None = None
    local: Local | None = None
    benchmark: Benchmark | None = None
    quotes: LoanQuotes = field(default_factory=LoanQuotes)
    lessons: Sequence[Lesson] = ()
    sample: bool = False


def valuation_day(details: Details, today: date) -> date:
    """Once a price is agreed, what matters is what the home was worth then."""
    return min(today, details.accepted.day) if details.accepted else today


class _Attempts:
    """One adviser's failure is shown, and stops no other."""

    def __init__(self) -> None:
        self.failed: dict[Adviser, str] = {}

    def __call__(self, adviser: Adviser, wanted: object, work: Callable[[], T]) -> T | None:
        try:
            return work() if wanted else None
        except UserError as error:
            self.failed[adviser] = str(error)
        except Exception as error:  # its message may quote what the buyer typed, so only its kind is logged
            log.error("The %s adviser failed with %s.", adviser, type(error).__name__)
            self.failed[adviser] = f"That is a fault in this program ({type(error).__name__}), not in what you entered."
        return None


def _glance(state: Property, around: Surroundings, tasks: Sequence[Task]) -> Glance:
    return Glance(
        id=state.id,
        buyer=state.buyer,
        token=state.token,
        as_of=around.today,
        sample=around.sample,
        stage=stage_of(tasks, state),
        next=next_task(tasks, state),
        price=state.details.price,
        details=state.details,
    )


def glance(state: Property, around: Surroundings) -> Glance | None:
    """None at the one stage that only a valuation can end."""
    condo, quoted = is_condo(state.details, around.profile), bool(quotes_for(state.details, around.quotes).current)
    schedule = deadlines_of(state, around.profile)
    tasks = checklist(state, around.profile, schedule, around.today, condo=condo, valued=False, quoted=quoted)
    return None if stage_of(tasks, state) == "value" else _glance(state, around, tasks)


def review(dossier: Dossier, around: Surroundings) -> Review:
    state, attempt = dossier.property, _Attempts()
    details, condo = state.details, is_condo(state.details, around.profile)
    purchase = PropertyPurchase(details, around.profile, around.defaults, around.market, around.today)

    inspection = attempt(
        "inspection",
        state.findings or state.certificate != Certificate(),
        lambda: advise_inspection(
            state.findings, state.certificate, condo=condo, price=details.price, credit=details.credit or 0
        ),
    )
    insurance = attempt(
        "insurance",
        state.insurance_quotes,
        lambda: advise_insurance(
            state.insurance_quotes,
            condo=condo,
            building_deductible=state.certificate.building_deductible,
            chosen=details.insurer,
        ),
    )
    quotes = quotes_for(details, around.quotes)
    loan = attempt("loan", quotes.current and not around.profile_error, lambda: _loan(quotes, purchase))

    def cost() -> Money:
        if around.profile_error:
            raise UserError(around.profile_error)
        premium, repairs = insurance.in_use.premium if insurance else None, inspection.repairs_high if inspection else 0
        return purchase.money(loan.in_use if loan else None, premium, repairs)

    money = attempt("money", True, cost)
    value = attempt("value", dossier.sales, lambda: _value(dossier, around, money, inspection))
    schedule = deadlines_of(state, around.profile)
    has = {"valued": bool(value and value.offer), "quoted": bool(quotes.current)}
    tasks = checklist(state, around.profile, schedule, around.today, condo=condo, **has)

    risks = [*_of_the_dates(state, schedule, around.today, condo=condo)]
    risks += [risk(adviser, "failed", why) for adviser, why in attempt.failed.items()]
    risks += [each for advice in (money, inspection, loan, value, insurance) if advice for each in advice.risks]
    if "closing" in state.done:  # only what is wrong with the home itself outlives the purchase
        risks = [each for each in risks if each.adviser in {"inspection", "insurance"}]
    return Review(
        **dict(_glance(state, around, tasks)),
        deadlines={deadline.name: deadline.due.value for deadline in schedule},
        cash_to_close=money and money.cash_to_close,
        cash_to_bring=money and money.cash_to_bring,
        monthly_cost=money and money.monthly_cost,
        open_risks=tuple(sorted(risks, key=lambda each: not each.serious)),
        checklist=tasks,
        schedule=schedule,
        condo=condo,
        sales=len(dossier.sales),
        money=money,
        value=value,
        loan=loan,
        insurance=insurance,
        inspection=inspection,
        failed=attempt.failed,
        history=state.history,
    )


def _loan(quotes: LoanQuotes, purchase: PropertyPurchase) -> LoanAdvice | None:
    """A lender's fees can leave less to put down, and then the quotes are ranked again on the larger loan."""
    first, years = purchase.loan()
    if not first:
        return None
    advice = advise_loan(quotes, purchase.details, first, years, purchase.today)
    if (loan := purchase.loan(advice.in_use)[0]) == first:
        return advice
    chosen = purchase.details.model_copy(update={"lender": advice.in_use.lender})
    return advise_loan(quotes, chosen, loan, years, purchase.today)


def _value(
    dossier: Dossier, around: Surroundings, money: Money | None, inspection: InspectionAdvice | None
) -> ValueAdvice:
    details = dossier.property.details
    day, home = valuation_day(details, around.today), Dwelling(**details.model_dump())
    return advise_offer(
        value_home(home, dossier.sales, day, weights_on(day, around.lessons), around.benchmark),
        asking_price=details.asking_price,
        local=around.local,
        ceiling=money.ceiling if money else None,
        repairs=inspection.claim if inspection else 0,
        price=details.price,
        credit=details.credit or 0,
    )


def _of_the_dates(state: Property, schedule: Sequence[Deadline], today: date, *, condo: bool) -> Iterator[Risk]:
    for deadline in schedule:
        if not deadline.done and deadline.due.day < today:
            yield risk("deadlines", "overdue", TO_DO[deadline.name], day=deadline.due.day)
    names = {deadline.name for deadline in schedule} | state.done.keys()
    if state.details.accepted and "financing" not in names:
        yield risk("deadlines", "no_financing_condition")
    if state.details.accepted and "inspection" not in names and not (condo or state.findings):
        yield risk("deadlines", "no_inspection_condition")
    if state.details.accepted and condo and "status_certificate" not in names and not state.certificate.entered:
        yield risk("deadlines", "no_status_condition")


def _figures(review: Review) -> dict[FigureName | DeadlineName, float | Moment | None]:
    money, value, due = review.money, review.value, {deadline.name: deadline.due for deadline in review.schedule}
    return {
        "cash_to_bring": review.cash_to_bring,
        "monthly_cost": review.monthly_cost,
        "loan": money.loan if money else None,
        "insurance_premium": money.insurance_premium if money else None,
        "land_transfer_tax": money.land_transfer_tax if money else None,
        "estimate": round(value.valuation.estimate, -3) if value and value.offer else None,
        "walk_away": value.offer.walk_away if value and value.offer else None,
        **{name: due.get(name) for name in DEADLINES},
    }


def what_moved(before: Review, after: Review) -> tuple[Moved, ...]:
    was, now = _figures(before), _figures(after)
    return tuple(Moved(name=name, before=was[name], after=now[name]) for name in now if was[name] != now[name])
