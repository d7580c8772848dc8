"""What a home's stores say about one property: the buyer, the going rate, the local figures and the benchmark."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from hdis.home import Home
from hdis.pipeline import Pipeline
from hdis_services.ingest import local_source
from hdis_services.journey import Surroundings, benchmark_on, in_the_gta, valuation_day
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.buyers.profile import Buyer
from hdis_shared.data.place_figures import buyers_figures
from hdis_shared.data.place_months import EVERY_MONTH, months_in
from hdis_shared.data.places import ANYWHERE, types_of
from hdis_shared.mortgage.pricing import Going
from hdis_shared.property.buyer import profile_for
from hdis_shared.property.sales import Sale
from hdis_shared.property.state import Details
from hdis_shared.property.store import PropertyStore
from hdis_shared.rulebook.buyer_view import for_buyer


def of_buyer(home: Home, pipeline: Pipeline, buyer_id: str | None, today: date) -> Surroundings:
    """Neither a faulty profile nor a lack of market data may hide a deadline."""
    try:
        buyer, error = home.buyer(buyer_id), None
    except UserError as fault:
        buyer, error = Buyer(), str(fault)
    return Surroundings(
        today=today,
        defaults=pipeline.policy.buyer,
        profile=buyer.profile,
        profile_error=error,
        market=_going(pipeline, buyer, today),
        lessons=PropertyStore(home.settings).lessons(),
        sample=home.settings.sample,
    )


def _going(pipeline: Pipeline, buyer: Buyer, today: date) -> Going | None:
    """The rate that the buyer's call assumes."""
    try:
        signals = for_buyer(pipeline.market(buyer.profile.area, today), buyer, pipeline.policy).signals
    except NotEnoughDataError:
        return None
    dated = signals.rates.for_costs
    return Going(signals.momentum.price, signals.rates.going_rate, rate_period=dated.period if dated else None)


def of_home(
    home: Home, pipeline: Pipeline, around: Surroundings, details: Details, sales: Sequence[Sale]
) -> Surroundings:
    """With the GTA's figures for such a home, if that is where its comparables are."""
    if not (sales and in_the_gta(sales)):
        return around
    wanted, day = profile_for(details, around.profile), valuation_day(details, around.today)
    segment = details.segment or next((sale.segment for sale in sales if sale.segment), None) or wanted.segment
    kinds = (wanted.home_type,) if wanted.home_type in types_of(segment) and wanted.home_type else types_of(segment)
    read = local_source(home.settings)
    places = ANYWHERE[wanted.place or wanted.area].lineage  # a thin or silent place gives way to the one around it
    figures = (buyers_figures(months_in(read, place, kinds, day, EVERY_MONTH), day) for place in places)
    local = next((each for each in figures if each and each.discount_pct is not None), None)
    benchmark = benchmark_on(pipeline.dataset, segment, wanted.area, day)
    return replace(around, local=local, benchmark=benchmark)
