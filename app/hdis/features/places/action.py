"""One place against its region and a year ago, and all places side by side."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from hdis.features.call.decide import Request
from hdis.features.cost.typed_purchase import Market, whose
from hdis.home import Home
from hdis_services.ingest import local_source
from hdis_services.leverage import control_of
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.parsing import with_values
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.place_figures import MONTHS_READ, RECENT_MONTHS, Local, summarise
from hdis_shared.data.place_months import EVERY_MONTH, LocalMonth
from hdis_shared.data.places import PLACES, SEGMENT_OF, HomeType, Place, types_of
from hdis_shared.model.market import Control
from hdis_shared.mortgage.statement import highest_price
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.places import none_stored

TREND_MONTHS = 84


class Month(Frozen):
    """As published."""

    month: str
    sales: int | None = None
    new_listings: int | None = None
    active_listings: int | None = None
    median_price: float | None = None
    average_price: float | None = None
    days_on_market: float | None = None
    sale_to_list_pct: float | None = None


class PlaceReport(Frozen):
    place: str
    name: str
    home_type: HomeType
    as_of: date
    sample: bool
    recent: Local
    control: Control | None  # who has the upper hand
    year_ago: Local | None  # the same months, if all of them are stored
    region: Local | None  # the same months
    months: tuple[Month, ...]


class Trend(Frozen):
    """A three-month summary for each month. None where the month is not stored, or the sample is thin."""

    months: tuple[str, ...]
    place: tuple[Local | None, ...]
    region: tuple[Local | None, ...]


class Limits(Frozen):
    """The highest price that the buyer qualifies for. Toronto's own tax takes cash from the down payment."""

    in_toronto: float
    elsewhere: float


class PlaceRow(Frozen):
    name: str
    recent: Local
    control: Control | None  # who has the upper hand
    affordable: bool | None  # at the typical price


class Comparison(Frozen):
    home_type: HomeType
    month: str
    as_of: date
    sample: bool
    limits: Limits | None
    places: tuple[PlaceRow, ...]  # the cheapest first

    @property
    def within_reach(self) -> list[PlaceRow]:
        """Municipalities and districts, not the regions that hold them."""
        return [row for row in self.places if row.affordable and not PLACES[row.recent.place].children]

    @property
    def best(self) -> list[PlaceRow]:
        """Within reach, with buyers in charge; the most homes for sale against sales first."""
        rows = (row for row in self.within_reach if row.control == "buyer_leverage")
        return sorted(rows, key=lambda row: -(row.recent.months_of_inventory or 0))


def profile_for(home: Home, request: Request) -> Profile:
    """The figures are worth showing even when nobody is named and there is no one profile to go by."""
    if request.buyer or request.profile:
        return whose(home, request).profile
    try:
        return home.buyer(None).profile
    except UserError:
        return Profile()


def usual_type(profile: Profile) -> HomeType:
    """The buyer's own, else the first of their segment."""
    return profile.home_type or types_of(profile.segment)[0]


def report(home: Home, place: Place, kind: HomeType, day: date) -> PlaceReport:
    rows, wider = _with_region(home, place, kind, day)
    recent = summarise(rows, day)
    if recent is None:
        raise NotEnoughDataError(none_stored(place.id, kind))
    last = parse_month(recent.month)
    months = {row.month for row in rows if row.sales is not None and last - RECENT_MONTHS < row.month}
    year_ago = summarise([row for row in rows if row.month + 12 in months], day)
    region = summarise([row for row in wider if row.month in months or row.month <= last - RECENT_MONTHS], day)
    return PlaceReport(
        place=place.id,
        name=place.name,
        home_type=kind,
        as_of=day,
        sample=home.settings.sample,
        recent=recent,
        control=_control(recent, home.policy()),
        year_ago=year_ago if year_ago and year_ago.months == recent.months else None,
        region=region if region and (region.month, region.months) == (recent.month, recent.months) else None,
        months=tuple(Month.model_validate({"month": month_label(row.month), **row.figures}) for row in rows),
    )


def trend(home: Home, place: Place, kind: HomeType, day: date) -> Trend:
    rows, wider = _with_region(home, place, kind, day)
    months = range(rows[0].month, rows[-1].month + 1)[-TREND_MONTHS:] if rows else range(0)

    def line(held: Sequence[LocalMonth]) -> tuple[Local | None, ...]:
        points = ((month, summarise(held, day, month)) for month in months)
        return tuple(p if p and not p.thin and p.month == month_label(month) else None for month, p in points)

    return Trend(months=tuple(map(month_label, months)), place=line(rows), region=line(wider))


def limits(profile: Profile, kind: HomeType, market: Market, day: date, policy: Policy) -> Limits | None:
    """None without an income or a mortgage rate. A buyer who qualifies for nothing has limits of 0."""
    if profile.income is None:
        return None
    going = market(profile) if profile.mortgage_rate is None else None
    rate = going.rate if going else profile.mortgage_rate
    if rate is None:
        return None
    profile = profile.for_kind(SEGMENT_OF[kind], kind)
    inside, outside = (
        highest_price(with_values(profile, {"place": place}), rate, day, policy.buyer) for place in ("toronto", "peel")
    )
    return Limits(in_toronto=inside.round_price if inside else 0, elsewhere=outside.round_price if outside else 0)


def compare(home: Home, kind: HomeType, day: date, most: Limits | None = None) -> Comparison:
    """Every place over the same months: those that most places end with."""
    source, policy = local_source(home.settings), home.policy()
    by_place: dict[str, list[LocalMonth]] = defaultdict(list)
    for row in source(list(PLACES), [kind], day, EVERY_MONTH):
        by_place[row.place] += [row] if row.sales is not None else []
    ends = Counter(rows[-1].month for rows in by_place.values() if rows)
    if not ends:
        raise NotEnoughDataError(none_stored("gta", kind))
    last = ends.most_common(1)[0][0]
    found = (summarise([r for r in rows if r.month > last - MONTHS_READ], day, last) for rows in by_place.values())
    current = [local for local in found if local and local.month == month_label(last)]
    return Comparison(
        home_type=kind,
        month=month_label(last),
        as_of=day,
        sample=home.settings.sample,
        limits=most,
        places=tuple(
            _row(local, most, policy) for local in sorted(current, key=lambda each: (not each.price, each.price or 0))
        ),
    )


def _row(local: Local, most: Limits | None, policy: Policy) -> PlaceRow:
    place = PLACES[local.place]
    limit = (most.in_toronto if place.in_toronto else most.elsewhere) if most else None
    affordable = None if limit is None or local.price is None else local.price <= limit
    return PlaceRow(name=place.label, recent=local, control=_control(local, policy), affordable=affordable)


def _control(local: Local, policy: Policy) -> Control | None:
    """By the same yardstick as the call's."""
    supply, ratio, days = local.months_of_inventory, local.sale_to_list_pct, local.days_on_market
    if local.thin or supply is None or ratio is None or days is None:
        return None
    return control_of(supply, ratio, days, policy.leverage)


def _with_region(home: Home, place: Place, kind: HomeType, day: date) -> tuple[list[LocalMonth], list[LocalMonth]]:
    rows = local_source(home.settings)([each.id for each in (place, place.region) if each], [kind], day, EVERY_MONTH)
    return [row for row in rows if row.place == place.id], [row for row in rows if row.place != place.id]
