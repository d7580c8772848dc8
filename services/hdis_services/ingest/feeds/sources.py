"""What each publisher should be asked for today, given what is stored."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hdis_services.ingest.feeds.links import file_name, is_web, price_zip
from hdis_services.ingest.readers import bis, crea, statcan, valet
from hdis_services.ingest.readers.detect import read
from hdis_services.ingest.readings import Contents, UnverifiedError
from hdis_services.ingest.settings import IngestEnvironment
from hdis_shared.base.dates import month_label, month_of, month_start, next_business_day
from hdis_shared.base.errors import UserError
from hdis_shared.data.series import LIBRARY, MONTHS_IN, PRICES, SERIES
from hdis_shared.policy.publication import default_release
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.feeds import Ask
from hdis_shared.stores.observations import ObservationStore
from hdis_shared.tables.errors import UnreadableError
from hdis_shared.tables.sheets import is_pdf

FIRST_ISSUE = date(2019, 1, 1)
FIRST_YEAR = 2000  # of rates and income: before the first price, with room for a ten-year average
SOON, DAILY, WEEKLY = timedelta(hours=6), timedelta(days=1), timedelta(weeks=1)
# Beyond the months that a decision reads: an issue may not be out, prices lag by one, and a turn is confirmed over two.
_SPARE_ISSUES = 3
_BIS_MONTHS = 10  # from the start of the last stored quarter until four months after the next one ends
_REVISABLE = timedelta(days=180)  # how far back a request for rates reaches, to catch corrections


class FeedRequest(NamedTuple):
    item: str  # what is asked for: names it in the book and in messages
    url: str
    name: str  # of the file it is kept as
    rest: timedelta  # before the same thing is asked for again
    read: Callable[[bytes], Contents] = read
    body: object = None
    follow: Callable[[str, bytes], "FeedRequest"] | None = None  # for a page that only links to the file
    may_be_absent: bool = False
    awaited: bool = False  # not out yet by the calendar, so even an error page only means "not yet"
    older: bool = False  # a decision can do without it
    kept: Path | None = None  # an earlier download, to read again instead of asking
    issue: date | None = None  # of Market Watch, which can be looked for elsewhere


def base_url(feed: str) -> str:
    name = f"{feed}_url"
    url: str = getattr(IngestEnvironment.read(), name)
    if not is_web(url):
        usual = IngestEnvironment.model_fields[name].default
        raise UserError(f"HDIS_{name.upper()} is '{url}'. Set it to an address such as {usual}.")
    return url if feed == "crea" else url.rstrip("/")


@dataclass(frozen=True)
class Planner:
    store: ObservationStore
    policy: Policy
    today: date
    asks: Mapping[str, Ask]
    downloads: Path

    def requests(self, feed: str) -> list[FeedRequest]:
        plan = {
            "trreb": self._trreb,
            "crea": self._crea,
            "valet": self._valet,
            "statcan": self._statcan,
            "bis": self._bis,
        }
        return list(plan[feed](base_url(feed)))

    def _trreb(self, base: str) -> Iterator[FeedRequest]:
        """Newest first, so that an unfinished backfill is the part that matters most."""
        # A typed month or a table of totals has no places, so the issue is still worth having.
        held = {row.month for row in self.store.local(["toronto"], ["detached"])}
        this_month = month_of(self.today)
        for month in reversed(range(month_of(FIRST_ISSUE), this_month)):
            first, item = month_start(month), f"Market Watch {month_label(month)}"
            name = f"mw{first:%y%m}.pdf"
            kept = self._half_read(name) if month not in held and self._stored(item) else None
            if kept or (month not in held and not self._stored(item)):
                older = month < this_month - self.policy.history.activity_months - _SPARE_ISSUES
                yield FeedRequest(
                    item,
                    f"{base}/{name}",
                    name,
                    SOON if month >= this_month - 2 else WEEKLY if older else DAILY,
                    partial(_read_issue, first),
                    may_be_absent=True,
                    awaited=self.today <= default_release("sales", first, self.policy.release),
                    older=older,
                    kept=kept,
                    issue=first,
                )

    def _half_read(self, name: str) -> Path | None:
        """A download that the first release stored without its local figures."""
        for path in (self.downloads / "trreb").glob(name.replace(".", ".*.")):
            sha256 = path.suffixes[-2].lstrip(".")
            if self.store.has_file(sha256) and not self.store.has_details(sha256):
                return None if self.store.was_withdrawn(sha256) else path
        return None

    def _crea(self, page: str) -> Iterator[FeedRequest]:
        if self._wanted("home price index", PRICES[0], "condo"):
            yield FeedRequest("home price index", page, "", 2 * SOON, follow=_zip_request)

    def _valet(self, base: str) -> Iterator[FeedRequest]:
        for code, series in valet.CODES.items():
            item = SERIES[series].label
            if self._wanted(item, series):
                periods = self.store.periods(series)
                start = periods[-1] - _REVISABLE if periods and self._stored(item) else date(FIRST_YEAR, 1, 1)
                url = f"{base}/observations/{code}/json?start_date={start}"
                rest = SOON if SERIES[series].step == "day" else DAILY
                yield FeedRequest(item, url, f"{code}-{self.today}.json", rest, partial(_read_series, series))
        item, periods = "bank rate", self.store.periods("policy_rate")
        if not self._stored(item) and min(periods, default=date.max).year >= valet.POLICY_RATE_FROM.year:
            url = f"{base}/observations/{valet.BANK_RATE}/json?start_date={date(FIRST_YEAR, 1, 1)}"
            reader = partial(_read_series, "policy_rate")
            # Only the years before 2009 need it, so the feed has not failed if it cannot be had.
            yield FeedRequest(item, url, f"{valet.BANK_RATE}.json", WEEKLY, reader, may_be_absent=True, awaited=True)

    def _statcan(self, base: str) -> Iterator[FeedRequest]:
        url, years = f"{base}/getDataFromVectorsAndLatestNPeriods", self.today.year - FIRST_YEAR + 1
        if self._wanted("asking rent", "rent", "condo"):
            body = [{"vectorId": vector, "latestN": 4 * years} for vector in statcan.RENT_VECTORS]
            yield FeedRequest("asking rent", url, f"rent-{self.today}.json", DAILY, partial(_read_series, "rent"), body)
        if self._wanted("median income", "median_income"):
            body = [
                {"vectorId": statcan.INCOME_VECTOR, "latestN": years},
                {"vectorId": statcan.CPI_VECTOR, "latestN": 12 * years},
            ]
            yield FeedRequest("median income", url, f"income-{self.today}.json", WEEKLY, _read_income, body)

    def _bis(self, base: str) -> Iterator[FeedRequest]:
        item, periods = "house prices", self.store.periods(LIBRARY, area="CA")
        if not (periods and self._stored(item)) or month_of(self.today) >= month_of(periods[-1]) + _BIS_MONTHS:
            url = f"{base}/data/dataflow/BIS/WS_SPP/1.0/Q..R.628?format=csv"
            yield FeedRequest(item, url, f"WS_SPP-{self.today}.csv", WEEKLY, _read_library)

    def _stored(self, item: str) -> bool:
        return item in self.asks and self.asks[item].outcome == "stored"

    def _wanted(self, item: str, series: str, segment: str = "") -> bool:
        """The first time, and then whenever the next period is over and so could be out."""
        periods, step = self.store.periods(series, segment), SERIES[series].step
        if not periods or not self._stored(item):
            return True
        if step == "day":
            return self.today > (periods[-1] + WEEKLY if series == "posted_rate" else next_business_day(periods[-1]))
        return month_of(self.today) >= month_of(periods[-1]) + 2 * MONTHS_IN[step]


def _read_issue(first: date, data: bytes) -> Contents:
    if not is_pdf(data):
        raise UnreadableError("this is a web page or an error message, not a PDF.")
    if b"%%EOF" not in data[-2048:]:
        raise UnreadableError("this PDF is cut off.")
    contents = read(data)
    if contents.readings[0].period != first:
        raise UnverifiedError(f"it is the {contents.kind}, not {first:%Y-%m}. Download that issue from trreb.ca.")
    return contents


def _read_series(series: str, data: bytes) -> Contents:
    contents = read(data)
    if not any(reading.series == series for reading in contents.readings):
        raise UnreadableError(f"it has no {SERIES[series].label}.")
    return contents


def _read_income(data: bytes) -> Contents:
    contents = read(data)
    if len({ingredient.name for ingredient in contents.ingredients}) < 2:
        raise UnreadableError("it lacks either the income or the price index.")
    return contents


def _read_prices(data: bytes) -> Contents:
    contents = read(data)
    if contents.kind != crea.KIND:
        raise UnreadableError("it is not the home price index.")
    return contents


def _read_library(data: bytes) -> Contents:
    contents = read(data)
    if contents.kind != bis.KIND:
        raise UnreadableError("it is not the BIS's house prices.")
    return contents


def _zip_request(page: str, html: bytes) -> FeedRequest:
    url = price_zip(page, html)
    # Should a name be reused for a new edition, it is downloaded again within days.
    return FeedRequest(file_name(url), url, file_name(url), 3 * DAILY, _read_prices)
