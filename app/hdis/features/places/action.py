"""One place against its region and a year ago, and making it the buyer's own."""

from collections.abc import Sequence
from datetime import date

from hdis.features.buyers.action import numbers_of, save_numbers
from hdis.features.call.decide import DecisionRequest
from hdis.features.cost.typed_purchase import whose
from hdis.home import Home
from hdis_services.ingest import local_source
from hdis_services.leverage import control_of
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.keys import KEYS
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.place_figures import RECENT_MONTHS, Local, summarise
from hdis_shared.data.place_months import EVERY_MONTH, LocalMonth, months_in
from hdis_shared.data.places import HomeType, Place, types_of
from hdis_shared.forms.merging import Submission
from hdis_shared.model.market import Control
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.places import none_stored

TREND_MONTHS = 84


class PublishedMonth(Frozen):
    """As published, or for a borough added up from its districts."""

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
    months: tuple[PublishedMonth, ...]


class Trend(Frozen):
    """A three-month summary for each month. None where the month is not stored, or the sample is thin."""

    months: tuple[str, ...]
    place: tuple[Local | None, ...]
    region: tuple[Local | None, ...]


def profile_for(home: Home, request: DecisionRequest) -> Profile:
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
        control=upper_hand(recent, home.policy()),
        year_ago=year_ago if year_ago and year_ago.months == recent.months else None,
        region=region if region and (region.month, region.months) == (recent.month, recent.months) else None,
        months=tuple(PublishedMonth.model_validate({"month": month_label(row.month), **row.figures}) for row in rows),
    )


def trend(home: Home, place: Place, kind: HomeType, day: date) -> Trend:
    rows, wider = _with_region(home, place, kind, day)
    months = range(rows[0].month, rows[-1].month + 1)[-TREND_MONTHS:] if rows else range(0)

    def line(held: Sequence[LocalMonth]) -> tuple[Local | None, ...]:
        points = ((month, summarise(held, day, month)) for month in months)
        return tuple(p if p and not p.thin and p.month == month_label(month) else None for month, p in points)

    return Trend(months=tuple(map(month_label, months)), place=line(rows), region=line(wider))


def make_theirs(home: Home, buyer: Buyer, place: Place, kind: HomeType, *, keep_price: bool) -> dict[str, str]:
    """Saves the profile that was tried. Gives the answers that went with the old place or kind of home."""
    tried = buyer.profile.looking_at(place, kind)
    held = numbers_of(home.profile_file(buyer.id)).typed
    may_go = ("condo_fee", "property_tax") if keep_price else ("price", "condo_fee", "property_tax")
    gone = {key: held[key] for key in may_go if key in held and getattr(tried, key) is None}
    changes = {"place": place.label, "home_type": kind} | dict.fromkeys(gone, "")
    replaced = save_numbers(home, buyer.id, Submission(KEYS, changes))
    return gone | {key: text for key, text in replaced.items() if key not in {"area", "segment"}}


def upper_hand(local: Local, policy: Policy) -> Control | None:
    """By the same yardstick as the call's."""
    supply, ratio, days = local.months_of_inventory, local.sale_to_list_pct, local.days_on_market
    if local.thin or supply is None or ratio is None or days is None:
        return None
    return control_of(supply, ratio, days, policy.leverage)


def _with_region(home: Home, place: Place, kind: HomeType, day: date) -> tuple[list[LocalMonth], list[LocalMonth]]:
    source = local_source(home.settings)
    own, wider = (months_in(source, each, [kind], day, EVERY_MONTH) if each else [] for each in (place, place.region))
    return own, wider
