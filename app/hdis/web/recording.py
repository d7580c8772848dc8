"""After a write, the decision is recorded before the next page is shown."""

from collections.abc import Collection

from hdis.actions.upkeep import unrecorded
from hdis.home import FAULTS
from hdis.web.results import Results
from hdis.web.visit import Visit


def record_now(visit: Visit, buyers: Collection[str]) -> str:
    """Gives a sentence only if that failed: the write itself has succeeded, and must not look otherwise."""
    results = Results(visit.home, visit.request.app.state.cache)  # the visit's own may date from before the write
    try:
        for case in unrecorded(visit.home, results.basis, results.pipeline, buyers):
            case.record(results.today(case.buyer))
    except FAULTS as error:
        return f"The call could not be recorded. {error}"
    return ""
