"""Gives a buyer the figures of their place. They then travel with the buyer: over the bus, and into the ledger."""

from datetime import date

from hdis_shared.base.dates import month_of
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.place_figures import MONTHS_READ, PRICE_KEEPS_MONTHS, buyers_figures
from hdis_shared.data.place_months import LocalSource, months_in
from hdis_shared.data.places import ANYWHERE, types_of


def with_local(source: LocalSource, buyer: Buyer, day: date) -> Buyer:
    """As known on `day`. A buyer who names neither a place nor a home type gets none."""
    profile, local = buyer.profile, None
    if profile.place or profile.home_type:
        kinds = (profile.home_type,) if profile.home_type else types_of(profile.segment)
        months = range(month_of(day) - PRICE_KEEPS_MONTHS - MONTHS_READ, month_of(day) + 1)
        local = buyers_figures(months_in(source, ANYWHERE[profile.place or profile.area], kinds, day, months), day)
    return buyer.model_copy(update={"local": local})
