"""Works out what the pages show, with the steps that `hdis decide` runs, and remembers the latest results."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar

from hdis.actions import whatif
from hdis.actions.decide import Situation
from hdis.actions.status import Status, gather
from hdis.evidence.backtest.model import Backtest
from hdis.evidence.backtest.run import run_backtest
from hdis.pipeline import Pipeline, assess_buyer
from hdis.web.home import Edition, Home
from hdis.web.standing import Standing, out_of_date
from hdis.web.timeline import RegretPoint, Timeline, timeline
from hdis_services.memo.compose import compose
from hdis_services.memo.html import to_html
from hdis_services.montecarlo.step import prepare
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.series import AREAS, SEGMENTS, Area, Segment
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.buyer_view import for_buyer
from hdis_shared.model.market import Market

P = ParamSpec("P")
T = TypeVar("T")
BUYERS_KEPT = 16


class Desk:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._lock = threading.RLock()  # a pipeline is not made for several threads
        self._pipeline = self._remember(self._load_pipeline, 1)
        self._market = self._remember(self._judge_market, len(AREAS))
        self._assessment = self._remember(self._assess, BUYERS_KEPT)
        self._months = self._remember(self._assess_months, BUYERS_KEPT)
        self._backtest = self._remember(self._run_backtest, BUYERS_KEPT)
        self._status = self._remember(self._gather_status, len(SEGMENTS))

    def market(self, buyer: Buyer, segment: Segment | None = None) -> Assessment:
        """Today's market in the buyer's area, up to leverage: nothing is simulated."""
        edition = self.home.edition()
        state = for_buyer(self._market(edition, buyer.profile.area), _in(segment, buyer), edition.policy)
        return state.model_copy(update={"data": state.data.model_copy(update={"feeds": self.home.feeds()})})

    def today(self, buyer: Buyer) -> Assessment:
        return self._assessment(self.home.edition(), buyer)

    def standing(self, buyer: Buyer) -> Standing:
        """The ledger's newest decision, or failing that today's, unrecorded."""
        record = self.home.newest(buyer.id)
        edition, now = self.home.edition(), self.market(buyer)
        behind = out_of_date(record, now, edition) if record else ()
        today = record.assessment if record and not behind else self._assessment(edition, buyer)
        return Standing(
            recorded=record is not None,
            out_of_date=behind,
            action_today=need(today.decision).action,
            data_today=now.data,
            assessment=record.assessment if record else today,
        )

    def timeline(self, buyer: Buyer) -> Timeline:
        months = self._months(self.home.edition(), buyer)
        return timeline(months, self.home.entries(buyer.id), self.home.settings.sample)

    def explore(self, buyer: Buyer, axes: whatif.Axes) -> whatif.Grid:
        edition = self.home.edition()
        return whatif.explore(self._ready(edition, buyer), buyer, axes, edition.policy)

    def backtest(self, buyer: Buyer, segment: Segment | None = None) -> Backtest:
        return self._backtest(self.home.edition(), _in(segment, buyer))

    def status(self, buyer: Buyer, segment: Segment | None = None) -> Status:
        return self._status(self.home.version(), segment or buyer.profile.segment, buyer.profile.area)

    def draft_memo(self, buyer: Buyer) -> str:
        """Today's memo as HTML, worded by rules and filed nowhere."""
        edition, settings = self.home.edition(), self.home.settings
        state, live = self._assessment(edition, buyer), not settings.sample and settings.ledger_db.exists()
        with self._lock:
            weeks = Situation(settings, self._pipeline(edition), buyer, edition.day, live).weeks()
        return to_html(compose(state, weeks, edition.policy))

    def _remember(self, work: Callable[P, T], most: int) -> Callable[P, T]:
        cached: Callable[..., T] = lru_cache(most)(work)

        def once(*args: P.args, **kwargs: P.kwargs) -> T:
            with self._lock:
                return cached(*args, **kwargs)

        return once

    def _load_pipeline(self, edition: Edition) -> Pipeline:
        dataset = Dataset(self.home.observations(edition.rows))
        return Pipeline(dataset, edition.policy, sample=self.home.settings.sample)

    def _judge_market(self, edition: Edition, area: Area) -> Market:
        return self._pipeline(edition).market(area, edition.day)

    def _ready(self, edition: Edition, buyer: Buyer) -> Market:
        """JAX is loaded here, so a page that only shows recorded decisions never pays for it."""
        market = self._market(edition, buyer.profile.area)
        if problem := market.unavailable.get(buyer.profile.segment):
            raise NotEnoughDataError(problem)
        prepare(edition.policy, self.home.settings.cache)
        return market

    def _assess(self, edition: Edition, buyer: Buyer) -> Assessment:
        return assess_buyer(self._ready(edition, buyer), buyer, edition.policy)

    def _assess_months(self, edition: Edition, buyer: Buyer) -> tuple[RegretPoint, ...]:
        *past, _ = self._ready(edition, buyer).signals[buyer.profile.segment].months
        days = [*sorted({month.judged_on for month in past}), edition.day]
        states = (self._pipeline(edition).assess(buyer, day, brief=True) for day in days)
        return tuple({state.month: RegretPoint.of(state) for state in states}.values())

    def _run_backtest(self, edition: Edition, buyer: Buyer) -> Backtest:
        self._ready(edition, buyer)
        return run_backtest(self._pipeline(edition), buyer, edition.day)

    def _gather_status(self, _version: str, segment: Segment, area: Area) -> Status:
        return gather(self.home.settings, segment, area)


def _in(segment: Segment | None, buyer: Buyer) -> Buyer:
    return Buyer(id=buyer.id, profile=buyer.profile.model_copy(update={"segment": segment})) if segment else buyer
