"""The event that tells of a buyer's data going stale, or coming back."""

from hdis_shared.events import BuyerEvent, DataFresh, DataStale, Event, follow
from hdis_shared.wording.notices import stale_warning


def staleness(decided: BuyerEvent, was_stale: bool) -> list[Event]:
    data, buyer = decided.assessment.data, decided.assessment.buyer.id
    if data.stale and not was_stale:
        return [follow(decided, DataStale, buyer=buyer, series=data.stale, message=stale_warning(data))]
    return [follow(decided, DataFresh, buyer=buyer)] if was_stale and not data.stale else []
