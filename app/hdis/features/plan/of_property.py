"""The plan's tests for one property, at its own price, fee, tax and quotes. They need no call."""

from contextlib import suppress
from typing import NamedTuple

from hdis.features.plan import words
from hdis.features.plan.action import bad_change, coping_tests
from hdis.features.plan.trial import precedent_prices_for, profile_at
from hdis.home import FAULTS, Home
from hdis.pipeline import Pipeline
from hdis_services.journey.models.review import Review
from hdis_shared.budget.coping import CopingTest
from hdis_shared.budget.household import Household
from hdis_shared.mortgage.pricing import Going


class TestedReview(Review):
    tests: tuple[CopingTest, ...]  # empty with no mortgage rate, or a faulty profile


class TestedProperty(NamedTuple):
    review: TestedReview
    rows: list[words.TestRow]


def tested(review: Review, home: Home, pipeline: Pipeline) -> TestedProperty:
    rows = []
    if review.money and (rate := review.money.mortgage_rate) is not None:
        with suppress(*FAULTS):  # the review names a faulty profile itself
            profile = profile_at(review, home.buyer(review.buyer).profile)
            household = Household(profile, Going(review.details.price, rate), review.as_of, pipeline.policy)
            change = bad_change(household, precedent_prices_for(household, pipeline, home))
            tests = coping_tests(household, household.pricer.as_planned(), change)
            rows = words.test_rows(household, tests, (), change)
    return TestedProperty(TestedReview(**dict(review), tests=tuple(row.test for row in rows)), rows)
