"""Every place side by side, ranked by what its typical home would cost this buyer each month."""

from collections import Counter, defaultdict
from datetime import date
from typing import NamedTuple, Self

from hdis.features.cost.typed_purchase import GoingFor
from hdis.features.places.action import upper_hand
from hdis.home import Home
from hdis_services.ingest import local_source
from hdis_shared.base.dates import month_label
from hdis_shared.base.errors import NotEnoughDataError
from hdis_shared.base.frozen import Frozen
from hdis_shared.budget.comfort import comfortable
from hdis_shared.budget.household import Household
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.place_figures import MONTHS_READ, Local, summarise
from hdis_shared.data.place_months import EVERY_MONTH, LocalMonth
from hdis_shared.data.places import PLACES, HomeType, Place
from hdis_shared.model.market import Control
from hdis_shared.mortgage.pricing import Going
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.places import none_stored


class Limits(Frozen):
    """A highest price. Toronto's own tax takes cash from the down payment."""

    in_toronto: float
    elsewhere: float

    def at(self, place: Place) -> float:
        return self.in_toronto if place.in_toronto else self.elsewhere


class PlaceRow(Frozen):
    name: str
    recent: Local
    control: Control | None  # who has the upper hand
    affordable: bool | None  # a lender would say yes to the typical price
    monthly_cost: float | None  # at the typical price
    room: float | None  # the comfortable price, or else the lender's limit, less the typical price

    @property
    def place(self) -> Place:
        return PLACES[self.recent.place]

    @property
    def within(self) -> bool | None:
        return None if self.room is None else self.room >= 0


class Filters(NamedTuple):
    region: Place = PLACES["gta"]
    within_reach: bool = False
    upper_hand: bool = False

    def allow(self, row: PlaceRow) -> bool:
        return (
            self.region.covers(row.place)
            and not (self.within_reach and row.within is False)
            and (not self.upper_hand or row.control == "buyer_leverage")
        )


class Comparison(Frozen):
    home_type: HomeType
    month: str
    as_of: date
    sample: bool
    mortgage_rate: float | None
    limits: Limits | None  # the lender's; 0 for a buyer who qualifies for nothing
    comfortable: Limits | None  # None without the income, the cash and the living costs
    places: tuple[PlaceRow, ...]  # the lowest price first
    shortlist: tuple[str, ...]  # municipalities and districts: the lowest monthly cost first, and thin samples last

    @property
    def ranked(self) -> list[PlaceRow]:
        rows = {row.recent.place: row for row in self.places}
        return [rows[place] for place in self.shortlist]

    def filtered(self, only: Filters) -> Self:
        return self.model_copy(update={"shortlist": tuple(row.recent.place for row in self.ranked if only.allow(row))})


def rate_for(profile: Profile, market: GoingFor) -> float | None:
    if profile.mortgage_rate is not None:
        return profile.mortgage_rate
    going = market(profile)
    return going.rate if going else None


def compare(home: Home, profile: Profile, kind: HomeType, rate: float | None, day: date) -> Comparison:
    """Without a rate there is no monthly cost, and places are ranked by price."""
    policy, figures = home.policy(), _current_figures(home, kind, day)
    # Only the City's tax makes one place differ from another at the same price.
    sides = {
        side.in_toronto: Household(profile.looking_at(side, kind), Going(0, rate), day, policy)
        for side in (PLACES["toronto"], PLACES["peel"])
        if rate is not None
    }
    lenders = comfort = None
    if sides and profile.income is not None:
        inside, outside = (sides[side].lender_limit for side in (True, False))
        lenders = Limits(
            in_toronto=inside.round_price if inside else 0, elsewhere=outside.round_price if outside else 0
        )
    if sides and (city := comfortable(sides[True])) and (around := comfortable(sides[False])):
        comfort = Limits(in_toronto=city.price, elsewhere=around.price)
    rows = [
        _row(local, sides.get(PLACES[local.place].in_toronto), lenders, comfort or lenders, policy)
        for local in sorted(figures, key=lambda each: (not each.price, each.price or 0))
    ]
    listed = [row for row in rows if row.recent.price and not row.place.children]
    listed.sort(key=lambda row: (row.recent.thin, row.within is False, row.monthly_cost or 0))
    return Comparison(
        home_type=kind,
        month=figures[0].month,
        as_of=day,
        sample=home.settings.sample,
        mortgage_rate=rate,
        limits=lenders,
        comfortable=comfort,
        places=tuple(rows),
        shortlist=tuple(row.recent.place for row in listed),
    )


def _current_figures(home: Home, kind: HomeType, day: date) -> list[Local]:
    """Every place over the same months: those that most places end with."""
    by_place: dict[str, list[LocalMonth]] = defaultdict(list)
    for row in local_source(home.settings)(list(PLACES), [kind], day, EVERY_MONTH):
        if row.sales is not None:
            by_place[row.place].append(row)
    if not by_place:
        raise NotEnoughDataError(none_stored("gta", kind))
    [(last, _)] = Counter(rows[-1].month for rows in by_place.values()).most_common(1)
    found = (summarise([r for r in rows if r.month > last - MONTHS_READ], day, last) for rows in by_place.values())
    return [local for local in found if local and local.month == month_label(last)]


def _row(
    local: Local, household: Household | None, lenders: Limits | None, most: Limits | None, policy: Policy
) -> PlaceRow:
    place, price = PLACES[local.place], local.price
    priced = household.pricer.at(price, household.profile.down_at(price)) if household and price else None
    return PlaceRow(
        name=place.label,
        recent=local,
        control=upper_hand(local, policy),
        affordable=price <= lenders.at(place) if lenders and price else None,
        monthly_cost=float(priced.monthly_cost) if priced else None,
        room=most.at(place) - price if most and price else None,
    )
