"""Judges a month from what was out then, and remembers it so that a walk through history judges each once."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from hdis_services.signal.inputs import Inputs, missing, read_inputs
from hdis_services.signal.inventory import gaps
from hdis_services.signal.measures import summarize
from hdis_shared.base.dates import month_of, month_start, parse_month
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.data.dataset import Dataset, Ints
from hdis_shared.data.health import Gap
from hdis_shared.data.observations import Vintage
from hdis_shared.data.series import ACTIVITY, IN_EDITIONS, PRICES
from hdis_shared.model.assessment import need
from hdis_shared.model.signals import Signals
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy

WHOLE = "gta"


@dataclass(frozen=True)
class Judgement:
    signals: Signals
    inputs: Inputs
    gaps: tuple[Gap, ...]

    @property
    def shortfall(self) -> tuple[bool, int, int]:
        """What its sales and listings lack, the gravest first: the lower, the better."""
        overdue = (state.overdue_days for state in self.inputs.freshness if state.needed and state.series in ACTIVITY)
        return not self.signals.supply_known, max(overdue, default=0), len(self.gaps)


class Judge:
    def __init__(self, dataset: Dataset, policy: Policy) -> None:
        self.dataset = dataset
        self.policy = policy
        self.judgements_made = 0
        self._calendars: dict[tuple[str, str], dict[int, date]] = {}
        self._judged: dict[tuple[str, str, int, date, date, int], Judgement | str] = {}

    def calendar(self, segment: str, area: str) -> dict[int, date]:
        """Each month that has both price and activity, in order, with the first day both were out.

        An area has its own months, and the GTA's wherever it has none.
        """
        found: dict[int, date] = {}
        for source in dict.fromkeys((area, WHOLE)):
            try:
                months = self._calendar(segment, source)
            except NotEnoughDataError:
                if source == WHOLE and not found:
                    raise
            else:
                found = months | found
        # The first months of sales and listings have no earlier year to be compared with.
        lead = self.policy.needed_activity_months - 1 if self._bridges_gaps else 0
        first = min(found, default=0) + lead
        return {month: day for month, day in sorted(found.items()) if month >= first}

    @property
    def _bridges_gaps(self) -> bool:
        return self.policy.least_compared_months is not None

    def _calendar(self, segment: str, area: str) -> dict[int, date]:
        if (segment, area) not in self._calendars:
            releases = []
            for series in (PRICES[0], *self.policy.needed_activity):
                track = self.dataset.track(series, segment, area)
                if track is None and (series in PRICES or not self._bridges_gaps):
                    raise missing(series, segment, area, "is not in the store")
                releases.append(track.first_out if track else {})
            self._calendars[segment, area] = {
                month_of(period): max(out[period] for out in releases)
                for period in releases[0]
                if all(period in out for out in releases)
            }
        return self._calendars[segment, area]

    def _judging_day(self, segment: str, area: str, month: int, as_of: date) -> date | None:
        """When the month's price and activity were both out. Absent activity is waited for until it is due."""
        day = self._calendar(segment, area).get(month, date.max)
        if day > as_of and self._bridges_gaps:
            period, prices = month_start(month), need(self.dataset.track(PRICES[0], segment, area))
            day = max(prices.first_out.get(period, date.max), default_release("sales", period, self.policy.release))
        return day if day <= as_of else None

    def current(self, segment: str, area: str, as_of: date) -> Judgement:
        """The newest month that was out on `as_of`. The GTA stands in for an area whose figures fall short of it."""
        try:
            own = self._current(segment, area, as_of)
        except NotEnoughDataError:
            if area != WHOLE:
                with suppress(NotEnoughDataError):
                    return self._current(segment, WHOLE, as_of)
            raise
        if area != WHOLE and self._bridges_gaps and any(own.shortfall):
            with suppress(NotEnoughDataError):
                return min(own, self._current(segment, WHOLE, as_of), key=lambda judgement: judgement.shortfall)
        return own

    def _current(self, segment: str, area: str, as_of: date) -> Judgement:
        self._calendar(segment, area)  # which refuses a series that is not stored
        for period in reversed(need(self.dataset.track(PRICES[0], segment, area)).first_out):
            if judged_on := self._judging_day(segment, area, month_of(period), as_of):
                result = self._judge(segment, area, month_of(period), judged_on, as_of, as_of)
                if isinstance(result, str):
                    raise NotEnoughDataError(result)
                return result
        raise NotEnoughDataError(
            f"No month had both a price and sales figures out by {as_of} for {segment} in {area}. Choose a later date."
        )

    def earlier(self, segment: str, area: str, month: int, as_of: date, *, thin: bool = False) -> Judgement | None:
        """A past month as it was judged then, or None if it could not be. Only `thin` gives one that is not `full`."""
        if not thin and month < next(iter(self._calendar(segment, area)), month + 1):
            return None
        judged_on = self._judging_day(segment, area, month, as_of)
        result = self._judge(segment, area, month, judged_on, judged_on, as_of) if judged_on else None
        return result if isinstance(result, Judgement) and (thin or self.full(result)) else None

    def full(self, judgement: Judgement) -> bool:
        """Whether its supply was known, from a history as long as the policy asks."""
        months = judgement.inputs.months_since_first("active_listings")
        return judgement.signals.supply_known and months >= self.policy.needed_activity_months

    def _judge(self, segment: str, area: str, month: int, judged_on: date, day: date, as_of: date) -> Judgement | str:
        key = (segment, area, month, judged_on, day, self._corrections_since(month, judged_on, as_of))
        if key not in self._judged:
            try:
                inputs = read_inputs(self.dataset, self.policy, segment, area, month, judged_on, day, as_of)
            except NotEnoughDataError as error:
                self._judged[key] = error.cause
            else:
                self._judged[key] = Judgement(summarize(inputs, self.policy), inputs, gaps(inputs, self.policy))
                self.judgements_made += 1
        return self._judged[key]

    def _corrections_since(self, month: int, judged_on: date, as_of: date) -> int:
        months, days = self._corrections
        if not months.size:
            return 0
        return int(np.count_nonzero((months <= month) & (days > judged_on.toordinal()) & (days <= as_of.toordinal())))

    @cached_property
    def _corrections(self) -> tuple[Ints, Ints]:
        """The earliest month that each correction can touch, and its day."""
        first: dict[tuple[object, ...], date] = {}
        found: set[tuple[int, int]] = set()
        editions = {(*row[:3], row.vintage) for row in self.dataset.observations if row.series in PRICES}
        for _, segment, area, label in editions:
            vintage = Vintage.parse(label)
            if (key := (segment, area, parse_month(vintage.through))) in first:
                found.add((0, max(first[key], vintage.released).toordinal()))
            first[key] = min(first.get(key, date.max), vintage.released)
        for row in self.dataset.observations:
            if row.series not in IN_EDITIONS:
                if row[:4] in first:
                    found.add((month_of(row.period), max(first[row[:4]], row.released).toordinal()))
                first[row[:4]] = min(first.get(row[:4], date.max), row.released)
        months, days = np.array(sorted(found), dtype=np.int64).reshape(-1, 2).T
        return months, days
