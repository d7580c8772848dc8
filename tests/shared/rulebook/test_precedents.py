from datetime import date

import numpy as np
import pytest

from hdis_shared.data.library import CountryHistory, Library
from hdis_shared.policy.loading import default_policy, override
from hdis_shared.rulebook.precedents import find_precedents, unpack

RULES = override(default_policy(), {"precedents": {"count": 10}}).precedents
LATER = date(2030, 1, 1)


def country(code, yearly, season=(0, 0, 0, 0), quarters=60):
    """From 1990, with prices that change by `yearly` once inflation is put back."""
    quarter = np.arange(quarters)
    return CountryHistory(code, 1990 * 12, 100 * np.exp((yearly - 0.02) * quarter / 4 + np.array(season)[quarter % 4]))


def market(yearly, months=61):
    return 500_000 * np.exp(yearly * np.arange(months) / 12)


def test_the_nearest_moved_alike_and_what_followed_has_inflation_but_no_season():
    library = Library((country("JP", -0.03), country("SE", 0.06, season=(0.03, -0.01, 0.02, -0.04))))
    found = find_precedents(library, market(0.06), LATER, RULES)
    [sweden] = found.basis.nearest
    assert (sweden.country, sweden.low, found.basis.chosen_from) == ("Sweden", 0, 2 * (60 - 12 - 20))
    assert unpack(found.packed) == pytest.approx(np.tile(0.015 * np.arange(1, 21), (10, 1)), abs=1e-4)
    [japan] = find_precedents(library, market(-0.03), LATER, RULES).basis.nearest
    assert (japan.code, japan.low_months, japan.low) == ("JP", 60, pytest.approx(np.expm1(-0.15), abs=1e-4))


def test_a_precedent_counts_from_six_months_after_its_five_years():
    def known(day):
        return find_precedents(Library((country("SE", 0.03),)), market(0.03), day, RULES).basis.chosen_from

    # The first is 1993-Q1, and so the twelfth is 1995-Q4, whose five years end with 2000.
    assert [known(date(2001, 6, 29)), known(date(2001, 6, 30))] == [11, 12]


def test_too_little_history_on_either_side_gives_none():
    short, enough = (Library((country("SE", 0.03, quarters=n),)) for n in (41, 42))
    assert find_precedents(enough, market(0.03, 37), LATER, RULES)
    for library, months in ((Library(), 61), (short, 61), (enough, 36)):
        assert find_precedents(library, market(0.03, months), LATER, RULES) is None
