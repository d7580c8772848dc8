"""What the pages show, worked out with the steps that `hdis decide` runs. One request sees one state of the home."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar

from hdis.features.call.decide import Situation, looking_at
from hdis.features.call.standing import Standing, out_of_date
from hdis.features.call.timeline import RegretPoint, Timeline, timeline
from hdis.features.data.status import Status, gather
from hdis.home import Basis, Home
from hdis.pipeline import Pipeline, assess_buyer
from hdis.web.cache import Cache
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.observations import snapshot_of
from hdis_shared.data.series import Segment
from hdis_shared.llm.config import ModelConfig
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.market import Market
from hdis_shared.rulebook.buyer_view import for_buyer
from hdis_shared.stores.ledger import Record

T = TypeVar("T")


class Results:
    def __init__(self, home: Home, cache: Cache) -> None:
        self.home = home
        self._cache = cache

    @cached_property
    def basis(self) -> Basis:
        return self.home.basis()

    def cached(self, work: Callable[..., T], *args: Hashable) -> T:
        return self._kept((work, args), lambda: work(*args))

    @property
    def pipeline(self) -> Pipeline:
        return self._kept("pipeline", lambda: self.home.pipeline(self.basis))

    def situation(self, buyer: Buyer) -> Situation:
        return Situation(self.home, self.pipeline, buyer, self.basis.day, live=not self.home.settings.sample)

    def ready(self, buyer: Buyer) -> Market:
        """Today's market, with the simulation loaded. A page that shows only recorded decisions never needs it."""
        market = self._market(buyer)
        if problem := market.unavailable.get(buyer.profile.segment):
            raise NotEnoughDataError(problem)
        self._kept("simulation", self.situation(buyer).prepare)
        return market

    def market(self, buyer: Buyer, segment: Segment | None = None) -> Assessment:
        """Today's market in the buyer's area, up to leverage: nothing is simulated."""
        buyer = looking_at(buyer, segment)
        return self._kept(
            ("view", buyer), lambda: for_buyer(self._market(buyer), self._placed(buyer), self.basis.policy)
        )

    def today(self, buyer: Buyer) -> Assessment:
        return self._kept(
            ("today", buyer), lambda: assess_buyer(self.ready(buyer), self._placed(buyer), self.basis.policy)
        )

    def current(self, buyer: Buyer) -> Assessment:
        """What a page shows: the recorded decision while nothing has overtaken it, and otherwise today's."""
        record = self.home.ledger().newest(buyer.id)
        return record.assessment if record and not self._overtaken(record, buyer) else self.today(buyer)

    def record(self, buyer: Buyer) -> None:
        """A language model can be slow, so with one the services record it."""
        if not ModelConfig.from_env() and (case := self.situation(buyer)).is_due():
            case.record(self.today(buyer))

    def standing(self, buyer: Buyer) -> Standing:
        """The ledger's newest decision, or failing that today's, unrecorded."""
        record, now = self.home.ledger().newest(buyer.id), self.market(buyer)
        behind = self._overtaken(record, buyer) if record else ()
        today = record.assessment if record and not behind else self.today(buyer)
        return Standing(
            recorded=record is not None,
            out_of_date=behind,
            action_today=need(today.decision).action,
            data_today=now.data,
            assessment=record.assessment if record else today,
        )

    def timeline(self, buyer: Buyer) -> Timeline:
        months = self._kept(("months", buyer), lambda: self._months(buyer))
        return timeline(months, self.home.ledger().entries(buyer.id), self.home.settings.sample)

    def status(self, buyer: Buyer, segment: Segment | None = None) -> Status:
        where = segment or buyer.profile.segment, buyer.profile.area
        return self._kept(("status", self.home.data_version(), where), lambda: gather(self.home, *where))

    def _kept(self, key: Hashable, work: Callable[[], T]) -> T:
        return self._cache.get((self.home, self.basis, key), work)

    def _overtaken(self, record: Record, buyer: Buyer) -> tuple[str, ...]:
        snapshot = self._kept("snapshot", lambda: snapshot_of(self.pipeline.dataset.observations))
        return out_of_date(record, self.market(buyer), snapshot)

    def _placed(self, buyer: Buyer) -> Buyer:
        return self.pipeline.place(buyer, self.basis.day)

    def _market(self, buyer: Buyer) -> Market:
        area = buyer.profile.area
        return self._kept(("market", area), lambda: self.pipeline.market(area, self.basis.day))

    def _months(self, buyer: Buyer) -> tuple[RegretPoint, ...]:
        *past, _ = self.ready(buyer).signals[buyer.profile.segment].months
        days = [*sorted({month.judged_on for month in past}), self.basis.day]
        states = (self.pipeline.assess(buyer, day, brief=True) for day in days)
        return tuple({state.month: RegretPoint.of(state) for state in states}.values())
