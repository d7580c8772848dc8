"""Assessments of the sample market for the memo's and the language model's tests, each worked out once."""

from datetime import date
from functools import cache

import pypdfium2

from hdis.pipeline import Pipeline
from hdis_services.ingest.sample import sample_observations
from hdis_services.memo.compose import compose
from hdis_services.memo.markdown import to_markdown
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import snapshot_of
from hdis_shared.events import DecisionMade
from hdis_shared.model.week import Week
from hdis_shared.policy.loading import default_policy

POLICY = default_policy()
BOLD = Profile(risk_tolerance_pct=15, loss_aversion=1.2, fomo_sensitivity=2.5)
# What the bold buyer is told on each day. On STOPPED the table says BUY and guards lower it.
WAIT, STOPPED, BUY, STALE = date(2023, 8, 22), date(2022, 12, 20), date(2025, 1, 21), date(2027, 6, 1)


@cache
def observations():
    return sample_observations(["gta"])


@cache
def pipeline():
    return Pipeline(Dataset(observations()), POLICY, sample=True)


@cache
def market(day):
    return pipeline().market("gta", day)


@cache
def assess(day, profile=BOLD):
    return pipeline().assess(Buyer(profile=profile), day)


def week(day, profile=BOLD):
    return Week.of(assess(day, profile))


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
    memo = compose(state, weeks, POLICY)
    if title is None:
        return unwrapped(to_markdown(memo))
    [section] = [s for s in (*memo.sections, *memo.fine_print) if s.title.startswith(title)]
    return " ".join(f"{item.lead}: {item.text}" if item.lead else item.text for item in section.items)


def pdf_pages(data):
    return [unwrapped(page.get_textpage().get_text_bounded()) for page in pypdfium2.PdfDocument(data)]
