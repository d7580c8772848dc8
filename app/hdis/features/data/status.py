"""The state of the data, for `hdis status`."""

from collections.abc import Iterator
from datetime import date, timedelta

from hdis.features.data.wanted import Wanted, wanted
from hdis.home import Home
from hdis_services.ingest import (
    Coverage,
    LibraryCoverage,
    Missing,
    awaiting_terms,
    coverage,
    inbox,
    library_coverage,
    local_source,
    missing,
)
from hdis_services.signal import Judge
from hdis_shared.base import clock
from hdis_shared.base.dates import month_label
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.base.frozen import Frozen
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.health import FeedHealth
from hdis_shared.data.place_months import EVERY_MONTH
from hdis_shared.data.series import ACTIVITY, PRICES, Area, Segment
from hdis_shared.stores.feeds import PUBLISHERS, FeedBook
from hdis_shared.stores.observations import ObservationStore

_REFUSAL_SHOWN = timedelta(days=8)  # a download that is still wanted is tried again within a week


class Refusal(Frozen):
    name: str
    error: str


class Status(Frozen):
    home: str
    inbox: str
    sample: bool
    offline: bool
    as_of: date
    segment: Segment
    area: Area
    observations: int
    ready: bool  # a decision can be made
    month: str | None = None  # the one that it would judge
    stand_in: bool = False  # the area has too few figures, so `series` are the GTA's, as a decision's would be
    problem: str | None = None  # why it cannot, if `missing` does not say
    local_through: str | None = None  # the last month of figures by place
    series: list[Coverage]
    library: LibraryCoverage | None = None  # of precedents
    missing: list[Missing]
    feeds: list[FeedHealth]
    refused_inbox: list[Refusal]
    refused_downloads: list[Refusal]
    supply_known: bool = False  # if not, a call can only be to wait
    wanted: list[Wanted]  # the figures to add, by series and period
    awaiting_terms: list[str]  # feeds that are not fetched until their terms are accepted

    @property
    def figures_area(self) -> Area:
        return "gta" if self.stand_in else self.area

    @property
    def needs_price_history(self) -> bool:
        return any(item.needed and item.series == PRICES[0] for item in self.missing)


def gather(home: Home, segment: Segment, area: Area) -> Status:
    settings, policy, rows, day = home.settings, home.policy(), home.observations(), home.today()
    book = FeedBook(settings)
    downloads = [] if settings.sample else list(_refused_downloads(book, home.store()))
    dataset, judged, problem = Dataset(rows), None, None
    try:
        judged = Judge(dataset, policy).current(segment, area, day)
    except NotEnoughDataError as error:
        problem = error.cause
    source = judged.inputs.area if judged else area
    held = coverage(dataset, segment, source, day, policy)
    lacking = [item for item in missing(held, policy) if not (judged and item.needed) or item.series in ACTIVITY]
    local = local_source(settings)(["toronto"], ["detached"], day, EVERY_MONTH)
    return Status(
        home=str(settings.home),
        inbox=str(settings.inbox),
        sample=settings.sample,
        offline=settings.offline,
        as_of=day,
        segment=segment,
        area=area,
        observations=len(rows),
        ready=judged is not None,
        month=month_label(judged.inputs.month) if judged else None,
        stand_in=source != area,
        problem=None if any(item.needed for item in lacking) else problem,
        local_through=month_label(local[-1].month) if local else None,
        series=held,
        library=library_coverage(dataset, day, policy),
        missing=lacking,
        feeds=book.health(),
        refused_inbox=[Refusal(name=file.name, error=str(file.error)) for file in inbox.refused(settings)],
        refused_downloads=downloads,
        supply_known=bool(judged and judged.signals.supply_known),
        wanted=[] if settings.sample else wanted(dataset, judged, segment, source, day, policy),
        awaiting_terms=awaiting_terms(settings),
    )


def _refused_downloads(book: FeedBook, store: ObservationStore) -> Iterator[Refusal]:
    for feed in PUBLISHERS:
        for item, ask in sorted(book.asks(store.id, feed).items()):
            if ask.problem and clock.now() - ask.at < _REFUSAL_SHOWN:
                yield Refusal(name=item, error=ask.problem)
