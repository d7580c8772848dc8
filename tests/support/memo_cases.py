"""Assessments of the sample market for the memo's and the language model's tests, each worked out once."""

from datetime import date
from functools import cache

import pypdfium2

from hdis.pipeline import Pipeline
from hdis_services.ingest.sample import sample_observations
from hdis_services.memo import compose
from hdis_services.memo.markdown import to_markdown
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import snapshot_of
from hdis_shared.data.place_figures import Local
from hdis_shared.events import DecisionMade
from hdis_shared.model.week import Week
from hdis_shared.policy.loading import default_policy

POLICY = default_policy()
BOLD = Profile(risk_tolerance_pct=15, loss_aversion=1.2, fomo_sensitivity=2.5)
SAVERS = Profile(
    price=650_000, down_payment=50_000, cash=45_000, fhsa=16_000, income=170_000, rent=2_600, monthly_saving=1_500
)
OWNER = Profile(
    price=800_000, income=200_000, cash=80_000, current_home_value=500_000, current_mortgage=200_000, current_rate=3
)
LOCAL = Local(
    place="mississauga",
    home_types=("condo",),
    month="2023-07",
    months=3,
    released=date(2023, 8, 5),
    sales=90,
    thin=False,
    price=512_000,
    price_sales=90,
    price_since="2023-05",
    price_change=-0.04,
    sale_to_list_pct=97.5,
    days_on_market=30,
    months_of_inventory=5,
    discount_pct=2.5,
)
# What the bold buyer is told on each day. On STOPPED, policy 1's table says BUY and its guards lower that.
CALM, STOPPED, WAIT = date(2021, 3, 20), date(2022, 12, 20), date(2023, 8, 22)
BUY, STALE = date(2025, 1, 21), date(2027, 6, 1)


@cache
def observations():
    return sample_observations(["gta"])


@cache
def pipeline(rules=2):
    return Pipeline(Dataset(observations()), default_policy(rules), sample=True)


@cache
def market(day):
    return pipeline().market("gta", day)


@cache
def assess(day, profile=BOLD, rules=2):
    return pipeline(rules).assess(Buyer(profile=profile), day)


def week(day, profile=BOLD, rules=2):
    return Week.of(assess(day, profile, rules))


def memo_of(state, weeks=(), **more):
    return compose(state, weeks, default_policy(state.rules), **more)


def changed(model, **changes):
    """A copy with fields replaced. `data__stale=...` reaches inside."""
    for path, value in changes.items():
        name, _, rest = path.partition("__")
        model = model.model_copy(update={name: changed(getattr(model, name), **{rest: value}) if rest else value})
    return model


def decision_made(state, run, store="store", weeks=()):
    return DecisionMade(
        store=store, run=run, sample=True, policy=POLICY, snapshot=snapshot_of([]), assessment=state, weeks=weeks
    )


def unwrapped(text):
    return " ".join(text.replace("\n> ", "\n").split())


def said(state, weeks=(), title=None):
    """The memo's words, or those of the one section whose title starts so."""
    memo = memo_of(state, weeks)
    if title is None:
        return unwrapped(to_markdown(memo))
    [section] = [s for s in (*memo.sections, *memo.fine_print) if s.title.startswith(title)]
    return " ".join(f"{item.lead} {item.text}".strip() for item in section.items)


def pdf_pages(data):
    return [unwrapped(page.get_textpage().get_text_bounded()) for page in pypdfium2.PdfDocument(data)]
