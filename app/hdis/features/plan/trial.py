"""What can be tried on a plan, and the plan that comes of it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from hdis.features.call.decide import Situation
from hdis.features.plan.action import Planning, make_plan
from hdis.features.plan.fields import EXTRAS, Extras
from hdis.features.plan.waiting import PricesAfter
from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_services.journey.models.review import Review
from hdis_services.montecarlo import precedent_prices, prepare
from hdis_shared.base.errors import FieldError, NotEnoughDataError
from hdis_shared.budget.household import Household
from hdis_shared.buyers.parsing import own_values, parse_profile
from hdis_shared.buyers.profile import Profile
from hdis_shared.forms.reading import read_model, try_values
from hdis_shared.model.assessment import Assessment
from hdis_shared.mortgage.plan import going_of
from hdis_shared.property.buyer import profile_for

_OF_SPENDING = ("living_costs", "monthly_saving")


def planned(
    case: Situation,
    state: Assessment,
    typed: Mapping[str, object],
    review: Review | None = None,
    saved: Mapping[str, object] | None = None,
) -> Planning:
    """`typed` holds profile keys and `EXTRAS`, and nothing is saved. `saved` is the profile as its file has it."""
    extras = {key: value for key, value in typed.items() if key in EXTRAS}
    changes = {key: value for key, value in typed.items() if key not in EXTRAS}
    profile, mistakes = state.buyer.profile, try_values(EXTRAS, extras)[1]
    try:
        profile = parse_profile({**(saved or own_values(profile)), **changes}) if changes else profile
    except FieldError as error:
        mistakes = error.by_field | mistakes
    if mistakes:
        raise FieldError(mistakes)
    if changes.keys().isdisjoint(_OF_SPENDING):
        profile = _living_as_before(profile, Household.of(state, case.policy))
    household = Household(profile_at(review, profile) if review else profile, going_of(state), case.as_of, case.policy)
    prices = precedent_prices_for(household, case.pipeline, case.home)
    planning = make_plan(household, state, prices, read_model(Extras, extras))
    return replace(planning, home=review.id) if review else planning


def _living_as_before(tried: Profile, before: Household) -> Profile:
    """Living costs that were worked out from the pay would otherwise absorb a raise, and hide a cut."""
    if tried.income == before.profile.income or before.living_costs is None or tried.living_costs is not None:
        return tried
    return tried.model_copy(update={"living_costs": round(before.living_costs, 2)})


def profile_at(review: Review, profile: Profile) -> Profile:
    """With the loan, the cash to close and the insurance that the property's own pages show."""
    profile = profile_for(review.details, profile)
    if not (money := review.money):
        return profile
    bill = money.statement
    taxes = bill.premium_tax + money.land_transfer_tax + bill.toronto_fee + bill.non_canadian_tax
    own = {
        "closing_costs": round(money.cash_to_close - bill.down_payment - taxes, 2),
        "mortgage_rate": money.mortgage_rate,
        "amortization_years": money.amortization_years,
        "home_insurance": money.monthly.insurance,
    }
    known = {key: value for key, value in own.items() if value is not None}
    return profile.with_down(bill.down_payment).model_copy(update=known)


def precedent_prices_for(household: Household, pipeline: Pipeline, home: Home) -> PricesAfter | None:
    """Those of its own kind of home and area. None if too little is stored."""
    profile = household.profile
    try:
        signals = pipeline.market(profile.area, household.day).signals.get(profile.segment)
    except NotEnoughDataError:
        return None
    if signals is None or (precedents := signals.precedents.get(signals.months[-1].month)) is None:
        return None
    prepare(pipeline.policy, home.settings.cache)
    return partial(precedent_prices, precedents, pipeline.policy)
