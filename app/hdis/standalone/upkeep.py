"""Keeping the record up to date with no broker: what the decision and memo services would otherwise do."""

from collections.abc import Collection, Iterator

from hdis.features.call.decide import Situation
from hdis.features.call.standing import out_of_date
from hdis.home import Basis, Home
from hdis.pipeline import Pipeline
from hdis_shared.base.dates import week_ending
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.observations import snapshot_of
from hdis_shared.model.market import Market
from hdis_shared.rulebook.buyer_view import for_buyer


def unrecorded(
    home: Home, basis: Basis, pipeline: Pipeline, only: Collection[str] | None = None
) -> Iterator[Situation]:
    """Each buyer who can be decided for, and whose last decision is from another week or has been overtaken."""
    ledger, markets = home.ledger(), dict[str, Market]()
    snapshot = snapshot_of(pipeline.dataset.observations)

    def is_due(buyer: Buyer) -> bool:
        area = buyer.profile.area
        try:
            markets[area] = markets.get(area) or pipeline.market(area, basis.day)
            now = for_buyer(markets[area], pipeline.place(buyer, basis.day), basis.policy, brief=True)
        except NotEnoughDataError:
            return False
        last = ledger.newest(buyer.id)
        return (
            not last
            or week_ending(last.assessment.as_of) < week_ending(basis.day)
            or any(out_of_date(last, now, snapshot))
        )

    for buyer in home.profiles()[0]:
        if (only is None or buyer.id in only) and is_due(buyer):
            yield Situation(home, pipeline, buyer, basis.day, live=not home.settings.sample)
