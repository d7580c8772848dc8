"""Which readings are new, when each was released, and which price vintage it belongs to."""

import math
import re
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from hdis_services.ingest.readings import Reading, refusal
from hdis_shared.base.dates import month_label, month_of, month_start
from hdis_shared.data.observations import Observation, Vintage
from hdis_shared.data.series import IN_EDITIONS, LIBRARY, MONTHS_IN, PRICES, period_label, step_of
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy

Edition = dict[date, float]


def admit(
    readings: Iterable[Reading], stored: Iterable[Observation], source: str, got: date, policy: Policy
) -> list[Observation]:
    """The observations that one file, received on `got`, adds to those stored."""
    held: dict[tuple[str, str, str], list[Observation]] = defaultdict(list)
    for observation in stored:
        held[observation[:3]].append(observation)
    groups: dict[tuple[tuple[str, str, str], str], list[Reading]] = defaultdict(list)
    for reading in readings:
        groups[reading[:3], reading.vintage if reading.series in IN_EDITIONS else ""].append(reading)

    arrival = _Arrival(source, got, policy)
    added: list[Observation] = []
    for (key, _), group in groups.items():
        group.sort(key=lambda reading: (reading.period, reading.released or got))
        if key[0] in PRICES and not held[key] and not group[0].vintage:
            arrival.check_no_eclipse(
                group, [held[series, key[1], area] for series in PRICES for area in (key[2], "gta")]
            )
        new = arrival.prices(group, held[key]) if key[0] in IN_EDITIONS else arrival.values(group, held[key])
        held[key] += new
        added += new
    return added


def revisions(added: Iterable[Observation], stored: Iterable[Observation]) -> int:
    """How many replace a value. A price in a new vintage replaces none."""
    prices = {(*o[:4], o.vintage) for o in stored if o.series in IN_EDITIONS}
    return sum(o.vintage.startswith("revision") or (*o[:4], o.vintage) in prices for o in added)


def _same(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)


def _exported(reading: Reading) -> bool:
    return bool(reading.released and re.fullmatch(r"original|revision \d+", reading.vintage))


def _holds(edition: Edition, reading: Reading) -> bool:
    return reading.period in edition and _same(edition[reading.period], reading.value)


@dataclass(frozen=True)
class _Arrival:
    source: str
    got: date
    policy: Policy

    def values(self, readings: Sequence[Reading], held: Sequence[Observation]) -> list[Observation]:
        """A changed value is a revision, released the day we got it."""
        versions: dict[date, list[Observation]] = defaultdict(list)
        for observation in sorted(held, key=lambda o: o.released):
            versions[observation.period].append(observation)
        added: list[Observation] = []
        for period, group in groupby(self._distinct(readings, revisions=True), lambda reading: reading.period):
            known, stored = versions[period], tuple(versions[period])
            for reading in group:
                if not self._known(reading, known, stored):
                    added.append(self._version(reading, known))
                    insort(known, added[-1], key=lambda o: o.released)
        return added

    def _version(self, reading: Reading, known: Sequence[Observation]) -> Observation:
        if known:
            released, label = reading.released or max(self.got, known[-1].released), f"revision {len(known)}"
        else:
            released, label = self._first_release(reading), "original"
        return self._observe(reading, released, reading.vintage if _exported(reading) else label)

    def prices(self, readings: Sequence[Reading], held: Sequence[Observation]) -> list[Observation]:
        """A whole history is a vintage of its own. A few months may only extend the newest."""
        editions: dict[str, Edition] = defaultdict(dict)
        for observation in sorted(held, key=lambda o: o.released):
            editions[observation.vintage][observation.period] = observation.value
        if label := readings[0].vintage:
            self._check_label(readings[0])
            return self._restore(readings, [o for o in held if o.vintage == label])
        readings = self._distinct(readings, revisions=False)
        if editions:
            newest = max(editions, key=Vintage.parse)
            from_the_start = readings[0].series == LIBRARY and readings[0].period <= min(editions[newest])
            if len(readings) < min(self.policy.history.price_months, len(editions[newest])) and not from_the_start:
                self._check_overlap(readings, editions[newest])
                self._check_no_gap(readings, editions[newest])
                return self._extend(readings, [o for o in held if o.vintage == newest], editions[newest])
        return self._new_vintage(readings, editions)

    def check_no_eclipse(self, readings: Sequence[Reading], others: Iterable[Sequence[Observation]]) -> None:
        """A few months of another kind of price would be read in place of the whole history, and for good."""
        for rows in others:
            if len(readings) < min(self.policy.history.price_months, len({row.period for row in rows})):
                raise refusal(
                    readings[0],
                    f"cannot extend the stored {rows[0].series} for {rows[0].area}, and is too short to replace it. "
                    "Give the same series and area, or import the whole history",
                )

    def _new_vintage(self, readings: Sequence[Reading], editions: dict[str, Edition]) -> list[Observation]:
        last = readings[-1]
        rivals = sorted((label for label in editions if max(editions[label]) == last.period), key=Vintage.parse)
        if rivals and all(_holds(editions[rivals[-1]], reading) for reading in readings):
            return []
        released = self._first_release(last)
        if rivals:  # the same months with other values: a correction
            released = max(last.released or self.got, Vintage.parse(rivals[-1]).released)
        vintage = Vintage(released, month_label(month_of(last.period)))
        while vintage.label in editions:
            vintage = vintage._replace(serial=vintage.serial + 1)
        return [self._observe(r, min(self._first_release(r), released), vintage.label) for r in readings]

    def _extend(self, readings: Sequence[Reading], held: Sequence[Observation], edition: Edition) -> list[Observation]:
        """A month that was typed in after the vintage came out may be typed again, as a correction."""
        label = held[0].vintage
        self._check_same_edition(readings, label, edition)
        last_out = {o.period: o.released for o in sorted(held, key=lambda o: o.released)}
        return [
            self._observe(
                r, max(self.got, last_out[r.period]) if r.period in edition else self._first_release(r), label
            )
            for r in readings
            if not _holds(edition, r)
        ]

    def _restore(self, readings: Sequence[Reading], held: Sequence[Observation]) -> list[Observation]:
        """Rows that name their vintage, as an export's do. Each version of a month is kept, so that it round-trips."""
        label, edition = readings[0].vintage, {o.period: o.value for o in held}
        unmatched, added = Counter((o.period, o.value) for o in held), []
        for reading in readings:
            unmatched[reading.period, reading.value] -= 1
            if unmatched[reading.period, reading.value] >= 0:
                continue
            self._check_same_edition([reading], label, edition)
            if not _holds(edition, reading):
                edition[reading.period] = reading.value
                added.append(self._observe(reading, self._first_release(reading), label))
        return added

    @staticmethod
    def _check_same_edition(readings: Sequence[Reading], label: str, edition: Edition) -> None:
        for reading in readings:
            published = month_label(month_of(reading.period)) <= label[:7]
            if published and reading.period in edition and not _holds(edition, reading):
                raise refusal(
                    reading,
                    f"is {reading.value:,.0f}, but vintage {label} has {edition[reading.period]:,.0f}. "
                    "The publisher rewrites its history, so editions cannot be mixed: import the whole history",
                )

    @staticmethod
    def _check_no_gap(readings: Sequence[Reading], edition: Edition) -> None:
        """Only the prices after the last gap count, so one typed against a far month would stop every decision."""
        last = month_of(max(edition))
        for reading in readings:
            month = month_of(reading.period)
            if month > last + MONTHS_IN[step_of(reading.series)]:
                before = period_label(reading.series, month_start(last))
                raise refusal(
                    reading,
                    f"would leave a gap after the last stored price, which is for {before}. "
                    "Correct the date, or add the months between",
                )
            last = max(last, month)

    def _check_overlap(self, readings: Sequence[Reading], edition: Edition) -> None:
        if not any(reading.period in edition for reading in readings):
            last = period_label(readings[0].series, max(edition))
            raise refusal(
                readings[0],
                "does not overlap the stored prices, so it may come from another edition. "
                f"Add the row for {last} from the same source, or import the whole history",
            )

    def _check_label(self, reading: Reading) -> None:
        try:
            Vintage.parse(reading.vintage)
        except ValueError:
            problem = f"has the vintage '{reading.vintage}', not one like 2026-03/2026-04-18. Remove that column"
            raise refusal(reading, problem) from None

    def _distinct(self, readings: Sequence[Reading], *, revisions: bool) -> list[Reading]:
        seen: dict[object, Reading] = {}
        for reading in readings:
            key = (reading.period, reading.released, reading.vintage) if revisions else reading.period
            first = seen.setdefault(key, reading)
            if not _same(first.value, reading.value):
                raise refusal(
                    reading,
                    f"is {reading.value:.10g} here and {first.value:.10g} at {first.place}. Keep one of them",
                )
        return list(seen.values())

    @staticmethod
    def _known(reading: Reading, known: Sequence[Observation], stored: Sequence[Observation]) -> bool:
        """Whether the value was already in force. An export's own rows are all kept, so that it round-trips."""
        if any(
            (o.released, o.vintage) == (reading.released, reading.vintage) and _same(o.value, reading.value)
            for o in known
        ):
            return True
        in_force = [o for o in known if o.released <= (reading.released or date.max)]
        if not in_force or (_exported(reading) and in_force[-1] not in stored):
            return False
        return _same(in_force[-1].value, reading.value)

    def _first_release(self, reading: Reading) -> date:
        return reading.released or min(default_release(reading.series, reading.period, self.policy.release), self.got)

    def _observe(self, reading: Reading, released: date, vintage: str) -> Observation:
        series, segment, area, period, value, place = reading[:6]
        source = reading.source or self.source
        return Observation(series, segment, area, period, float(value), released, vintage, source, place)
