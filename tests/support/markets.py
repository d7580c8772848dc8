"""Small synthetic markets whose every value a test can reason about."""

from datetime import date, timedelta
from functools import cache

from hdis.pipeline import Pipeline
from hdis_services.ingest.admit import admit
from hdis_services.ingest.readings import Reading
from hdis_services.ingest.sample import sample_observations
from hdis_shared.base.dates import month_start, parse_month
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.dataset import Dataset
from hdis_shared.policy.loading import default_policy

POLICY, POLICY_1 = default_policy(), default_policy(1)
RELEASE_2 = POLICY.model_copy(update={"precedents": None})  # as the ledger holds it
FIRST, LAST = parse_month("2017-01"), parse_month("2024-06")
JUDGED = date(2024, 7, 18)
BOLD = Buyer(profile=Profile(risk_tolerance_pct=15, loss_aversion=1.2, fomo_sensitivity=2.5))
TRUE_BOTTOM = date(2025, 4, 18)  # the sample's March 2025: a BUY with every guard passing
FALSE_BOTTOM = date(2023, 1, 18)
LEVELS = {
    "benchmark_price_sa": 600_000,
    "sales": 1000,
    "active_listings": 5000,
    "days_on_market": 35,
    "sale_to_list_pct": 97,
    "mortgage_rate": 4.0,
    "policy_rate": 3.0,
    "rent": 2600,
    "median_income": 90_000,
}


def readings(series, value, first=FIRST, last=LAST, segment="condo", area="gta"):
    """`value` is a number, or a function of the month that may give None for a gap."""
    for month in range(first, last + 1):
        level, start = value(month) if callable(value) else value, month_start(month)
        periods = [start]
        if series in ("policy_rate", "posted_rate"):
            days = (start + timedelta(days=n) for n in range(31))
            periods = [day for day in days if day.weekday() == 2 and day.month == start.month]
        elif month % {"rent": 3, "median_income": 12}.get(series, 1):
            periods = []
        whole_market = series.endswith("_rate") or series == "median_income"
        for period in periods if level is not None else ():
            yield Reading(series, "" if whole_market else segment, area, period, level)


def add(stored, new, got=date(2030, 1, 1), source="test.csv"):
    return [*stored, *admit(new, stored, source, got, POLICY)]


def flat_market(last=LAST, **changes):
    """Constant in every series. A change of None leaves a series out. Rates run a month further, as they do."""
    rows = []
    for series, value in (LEVELS | changes).items():
        if value is not None:
            rows += readings(series, value, last=last + (series in ("policy_rate", "posted_rate")))
    return add([], rows)


def last_months(base, *values):
    """A series that is `base` until it ends in `values`."""
    return lambda month: values[month - LAST - 1] if LAST - len(values) < month <= LAST else base


def assess(observations, as_of=JUDGED, buyer=BOLD, policy=POLICY):
    return Pipeline(Dataset(observations), policy).assess(buyer, as_of)


@cache
def sample_pipeline(rules=2):
    return Pipeline(Dataset(sample_observations(["gta"])), default_policy(rules), sample=True)


def changed(model, **changes):
    """A copy with nested fields replaced: changed(state, signals__momentum__slope=0.01)."""
    for path, value in changes.items():
        name, _, rest = path.partition("__")
        assert name in type(model).model_fields, path
        model = model.model_copy(update={name: changed(getattr(model, name), **{rest: value}) if rest else value})
    return model
