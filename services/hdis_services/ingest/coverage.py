"""What the store holds, what has gaps, and what a decision still lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from hdis_shared.base.dates import month_label, month_of, month_start
from hdis_shared.base.formats import month_ranges
from hdis_shared.base.frozen import Frozen
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.health import Freshness
from hdis_shared.data.observations import Observation
from hdis_shared.data.series import LIBRARY, MONTHS_IN, MORTGAGE_RATES, PRICES, SERIES, period_label
from hdis_shared.policy.freshness import freshness, needed
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy

_SOURCES = {
    "CREA": "the MLS HPI zip from crea.ca",
    "TRREB": "Market Watch PDFs from trreb.ca",
    "Bank of Canada": "series V39079, V122667786 and V80691335 from bankofcanada.ca/valet",
    "Statistics Canada": "tables 46-10-0092, 11-10-0190 and 18-10-0004 from statcan.gc.ca",
}


class Coverage(Frozen):
    series: str
    first: str
    last: str
    latest: float  # the last value
    values: int
    vintages: int  # editions of a price; 1 for other series
    gaps: list[str]  # months with no value, between the first and the last
    unbroken_months: int  # since the last gap
    freshness: Freshness


class LibraryCoverage(Frozen):
    countries: int
    first: str
    last: str
    values: int
    vintages: int
    synthetic: bool
    freshness: Freshness  # at worst "late": an old library only holds fewer precedents


class Missing(Frozen):
    series: str
    needed: bool
    problem: str
    cure: str


def coverage(dataset: Dataset, segment: str, area: str, day: date, policy: Policy) -> list[Coverage]:
    found = []
    for state in freshness(dataset, segment, area, day, policy):
        rows = newest_rows(dataset, state.series, segment, area)
        prices = dataset.prices(segment, area) if state.series in PRICES else None
        series, periods = rows[-1].series, sorted({row.period for row in rows})
        gaps = _gaps(series, periods)
        found.append(
            Coverage(
                series=series,
                first=period_label(series, periods[0]),
                last=period_label(series, periods[-1]),
                latest=rows[-1].value,
                values=len(periods),
                vintages=len(prices.editions) if prices else 1,
                gaps=list(map(month_label, gaps)),
                unbroken_months=month_of(periods[-1]) - max(gaps, default=month_of(periods[0]) - 1),
                freshness=state,
            )
        )
    return found


def library_coverage(dataset: Dataset, day: date, policy: Policy) -> LibraryCoverage | None:
    library = dataset.library(day)
    if library.through is None:
        return None
    histories = library.histories
    due = default_release(LIBRARY, month_start(max(history.last for history in histories) + 3), policy.release)
    overdue = max(0, (day - due).days)
    return LibraryCoverage(
        countries=len({history.country for history in histories}),
        first=period_label(LIBRARY, month_start(min(history.first for history in histories))),
        last=library.through,
        values=sum(history.prices.size for history in histories),
        vintages=dataset.library_editions.count,
        synthetic=library.synthetic,
        freshness=Freshness(
            series=LIBRARY,
            needed=False,
            last=library.through,
            due=due,
            overdue_days=overdue,
            band="late" if overdue else "fresh",
            factor=1.0,
        ),
    )


def newest_rows(dataset: Dataset, series: str, segment: str, area: str) -> list[Observation]:
    """For a price, the newest edition only: its gaps are never filled from another."""
    if series in PRICES and (prices := dataset.prices(segment, area)):
        return prices.edition(prices.calendar.rows[-1].period, date.max, date.max).track.rows
    track = dataset.track(series, segment, area)
    return track.rows if track else []


def _gaps(series: str, periods: Sequence[date]) -> list[int]:
    months = {month_of(period) for period in periods}
    return [m for m in range(min(months), max(months), MONTHS_IN.get(SERIES[series].step, 1)) if m not in months]


def missing(held: Sequence[Coverage], policy: Policy) -> Iterator[Missing]:
    by_series = {PRICES[0] if item.series in PRICES else item.series: item for item in held}
    least = {PRICES[0]: policy.history.price_months} | dict.fromkeys(
        policy.needed_activity, 0 if policy.least_compared_months else policy.history.activity_months
    )
    no_mortgage_rate = not by_series.keys() & set(MORTGAGE_RATES)
    for series in (name for name in SERIES if name != PRICES[1]):
        item, months = by_series.get(series), least.get(series, 0)
        if item is None:
            must = series in needed(policy) or (series == MORTGAGE_RATES[0] and no_mortgage_rate)
            yield Missing(series=series, needed=must, problem="none stored", cure=_cure(series))
        elif item.unbroken_months < months:
            since = f" since the gap at {item.gaps[-1]}" if item.gaps else ""
            problem = f"{item.unbroken_months} of {months} months{since}"
            yield Missing(series=series, needed=True, problem=problem, cure=_cure(series))


def _cure(series: str) -> str:
    if source := _SOURCES.get(SERIES[series].publisher):
        return f"Run `hdis fetch`, or `hdis import` {source}."
    return f"Nobody publishes it. If you keep count, `hdis import` a CSV with a {series} column."


def gap_notes(dataset: Dataset, policy: Policy) -> list[str]:
    """One sentence for each distinct set of months that needed series lack."""
    lacking: dict[tuple[int, ...], list[tuple[str, str, str]]] = defaultdict(list)
    for key in dataset.keys():  # noqa: SIM118
        if key[0] in (*needed(policy), *MORTGAGE_RATES):
            rows = newest_rows(dataset, *key)
            if gaps := _gaps(key[0], [row.period for row in rows]):
                lacking[tuple(gaps)].append((rows[-1].series, *key[1:]))
    notes = []
    for months, keys in lacking.items():
        series, segments, areas = (", ".join(dict.fromkeys(filter(None, names))) for names in zip(*keys, strict=True))
        scope = f" ({segments} in {areas})" if segments else ""
        notes.append(f"Gap in {series}{scope}: nothing for {month_ranges(months)}.")
    return notes
