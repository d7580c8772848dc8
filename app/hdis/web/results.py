"""Works out what the pages show, with the steps that `hdis decide` runs, and remembers the latest results."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar

from hdis.actions import whatif
from hdis.actions.decide import Situation, looking_at
from hdis.actions.standing import Standing, out_of_date
from hdis.actions.status import Status, gather
from hdis.actions.timeline import RegretPoint, Timeline, timeline
from hdis.evidence.backtest.model import Backtest
from hdis.evidence.backtest.run import run_backtest
from hdis.home import Basis, Home
from hdis.pipeline import assess_buyer
from hdis_services.memo.compose import compose
from hdis_services.memo.html import to_html
from hdis_services.montecarlo.step import prepare
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.series import AREAS, SEGMENTS, Area, Segment
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.buyer_view import for_buyer
from hdis_shared.model.market import Market

P = ParamSpec("P")
T = TypeVar("T")
BUYERS_KEPT = 16


class Results:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._lock = threading.RLock()  # a pipeline is not made for several threads
        self._pipeline = self._remember(home.pipeline, 1)
        self._market = self._remember(self._judge_market, len(AREAS))
        self._assessment = self._remember(self._assess, BUYERS_KEPT)
        self._months = self._remember(self._assess_months, BUYERS_KEPT)
        self._backtest = self._remember(self._run_backtest, BUYERS_KEPT)
        self._status = self._remember(self._gather_status, len(SEGMENTS))

    def market(self, buyer: Buyer, segment: Segment | None = None) -> Assessment:
        """Today's market in the buyer's area, up to leverage: nothing is simulated."""
        basis = self.home.basis()
        return for_buyer(self._market(basis, buyer.profile.area), looking_at(buyer, segment), basis.policy)

    def today(self, buyer: Buyer) -> Assessment:
        return self._assessment(self.home.basis(), buyer)

    def standing(self, buyer: Buyer) -> Standing:
        """The ledger's newest decision, or failing that today's, unrecorded."""
        record = self.home.ledger().newest(buyer.id)
        basis, now = self.home.basis(), self.market(buyer)
        behind = out_of_date(record, now, basis) if record else ()
        today = record.assessment if record and not behind else self._assessment(basis, buyer)
        return Standing(
            recorded=record is not None,
            out_of_date=behind,
            action_today=need(today.decision).action,
            data_today=now.data,
            assessment=record.assessment if record else today,
        )

    def timeline(self, buyer: Buyer) -> Timeline:
        months = self._months(self.home.basis(), buyer)
        return timeline(months, self.home.ledger().entries(buyer.id), self.home.settings.sample)

    def explore(self, buyer: Buyer, axes: whatif.Axes) -> whatif.Grid:
        basis = self.home.basis()
        return whatif.explore(self._ready(basis, buyer), buyer, axes, basis.policy)

    def backtest(self, buyer: Buyer, segment: Segment | None = None) -> Backtest:
        return self._backtest(self.home.basis(), looking_at(buyer, segment))

    def status(self, buyer: Buyer, segment: Segment | None = None) -> Status:
        return self._status(self.home.version(), segment or buyer.profile.segment, buyer.profile.area)

    def draft_memo(self, buyer: Buyer) -> str:
        """Today's memo as HTML, worded by rules and filed nowhere."""
        basis = self.home.basis()
        state, live = self._assessment(basis, buyer), not self.home.settings.sample
        with self._lock:
            weeks = Situation(self.home, self._pipeline(basis), buyer, basis.day, live).weeks()
        return to_html(compose(state, weeks, basis.policy))

    def _remember(self, work: Callable[P, T], most: int) -> Callable[P, T]:
        cached: Callable[..., T] = lru_cache(most)(work)

        def once(*args: P.args, **kwargs: P.kwargs) -> T:
            with self._lock:
                return cached(*args, **kwargs)

        return once

    def _judge_market(self, basis: Basis, area: Area) -> Market:
        return self._pipeline(basis).market(area, basis.day)

    def _ready(self, basis: Basis, buyer: Buyer) -> Market:
        """JAX is loaded here, so a page that only shows recorded decisions never pays for it."""
        market = self._market(basis, buyer.profile.area)
        if problem := market.unavailable.get(buyer.profile.segment):
            raise NotEnoughDataError(problem)
        prepare(basis.policy, self.home.settings.cache)
        return market

    def _assess(self, basis: Basis, buyer: Buyer) -> Assessment:
        return assess_buyer(self._ready(basis, buyer), buyer, basis.policy)

    def _assess_months(self, basis: Basis, buyer: Buyer) -> tuple[RegretPoint, ...]:
        *past, _ = self._ready(basis, buyer).signals[buyer.profile.segment].months
        days = [*sorted({month.judged_on for month in past}), basis.day]
        states = (self._pipeline(basis).assess(buyer, day, brief=True) for day in days)
        return tuple({state.month: RegretPoint.of(state) for state in states}.values())

    def _run_backtest(self, basis: Basis, buyer: Buyer) -> Backtest:
        self._ready(basis, buyer)
        return run_backtest(self._pipeline(basis), buyer, basis.day)

    def _gather_status(self, _version: str, segment: Segment, area: Area) -> Status:
        return gather(self.home, segment, area)
