"""The same data as JSON."""

from pydantic import Field

from hdis.features.call.standing import Standing
from hdis.features.call.timeline import Timeline
from hdis.features.data.status import Status
from hdis.web.feature import api_router
from hdis.web.permission import BUYER, OWNER
from hdis.web.visit import Visitor
from hdis_shared.base.frozen import Frozen
from hdis_shared.data.series import Segment
from hdis_shared.model.assessment import Assessment

_INTERNAL = {"last_month", "brief"}


class Version(Frozen):
    version: str


class Buyers(Frozen):
    sample: bool
    buyers: list[str] = Field(description="Every profile's file name. The first is used when a request names none.")
    errors: dict[str, str] = Field(description="What is wrong with each faulty profile, by name.")
    ids: dict[str, str] = Field(description="The id in decisions and events, by name. It outlasts a rename.")


router = api_router(BUYER)


@router.get("/version")
def version(visit: Visitor) -> Version:
    """Changes when a decision, data, a memo, a profile, the policy or the day does. Cheap enough to poll."""
    return Version(version=visit.version)


@router.get("/buyers")
def buyers(visit: Visitor) -> Buyers:
    """The profiles in the buyers folder. An invited buyer gets only their own."""
    files = visit.home.roster()
    errors = {file.name: str(visit.told(file.error)) for file in files if file.error}
    ids = {file.name: file.id for file in files}
    return Buyers(sample=visit.home.settings.sample, buyers=list(ids), errors=errors, ids=ids)


@router.get("/decision", response_model_exclude={"assessment": _INTERNAL})
def decision(visit: Visitor) -> Standing:
    """The buyer's newest recorded decision, or today's if none is recorded. `assessment` is `hdis decide --json`."""
    return visit.results.standing(visit.buyer)


@router.get("/market", response_model_exclude=_INTERNAL)
def market(visit: Visitor, segment: Segment | None = None) -> Assessment:
    """Today's signals, scores and history for a segment of the buyer's area. The buyer's own sections are null."""
    return visit.results.market(visit.buyer, segment)


@router.get("/regret")
def regret(visit: Visitor) -> Timeline:
    """The regret balance by month and by recorded week."""
    return visit.results.timeline(visit.buyer)


@router.get("/status", tags=[OWNER])
def status(visit: Visitor, segment: Segment | None = None) -> Status:
    """Each series' coverage and freshness, each feed's breaker, and what is missing."""
    return visit.results.status(visit.buyer_or_default(), segment)
