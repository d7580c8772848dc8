"""Every buyer's decision, for an adviser. One faulty profile stops no other."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from hdis.features.call.decide import DecisionRequest, Situation, looking_at
from hdis.home import Home
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.buyers.files import ProfileFile
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.assessment import Assessment
from hdis_shared.policy.loading import load_policy

TODAY = DecisionRequest()


@dataclass(frozen=True)
class BuyerOutcome:
    who: ProfileFile
    case: Situation
    assessment: Assessment | None = None
    problem: str | None = None  # why there is no assessment, and the cure


def decide_all(
    home: Home, request: DecisionRequest = TODAY, *, only: Collection[str] | None = None
) -> list[BuyerOutcome]:
    """Each live decision is recorded. `only` holds ids."""
    if _is_live(home, request):
        home.enrol()  # once: it reads every profile
    return _for_each(home, request, _decide, only)


def assess_all(home: Home, request: DecisionRequest = TODAY) -> list[BuyerOutcome]:
    """By rules alone, and nothing is recorded."""
    return _for_each(home, request, Situation.assess, None)


def _decide(case: Situation) -> Assessment:
    assessment = case.assess(consult=True)
    return case.record(assessment) if case.live else assessment


def _is_live(home: Home, request: DecisionRequest) -> bool:
    return not (home.settings.sample or request.supposes)


def _for_each(
    home: Home, request: DecisionRequest, work: Callable[[Situation], Assessment], only: Collection[str] | None
) -> list[BuyerOutcome]:
    """All share one reading of the market."""
    basis = home.basis(as_of=request.as_of, policy=load_policy(request.policy) if request.policy else None)
    pipeline = home.pipeline(basis)

    def outcome(who: ProfileFile) -> BuyerOutcome:
        buyer = looking_at(Buyer(id=who.id, profile=who.profile), request.segment, request.area)
        case = Situation(home, pipeline, buyer, basis.day, _is_live(home, request))
        try:
            return BuyerOutcome(who, case, problem=who.error) if who.error else BuyerOutcome(who, case, work(case))
        except NotEnoughDataError as error:
            return BuyerOutcome(who, case, problem=str(error))

    return [outcome(who) for who in home.roster() if only is None or who.id in only]
