"""The past markets most like one of today's, and what followed in them. Changes are fractions, negative for a loss."""

from hdis_shared.base.frozen import Frozen

QUARTERS_AFTER = 20  # that a precedent is followed for


class Precedent(Frozen):
    country: str
    code: str
    quarter: str  # like 1981-Q3
    fall_from_peak: float  # by that quarter
    # The next five years, against that quarter's price.
    low: float
    low_months: int  # how long the low took; 0 if prices never fell
    after_five_years: float


class PrecedentBasis(Frozen):
    """What the paths rest on."""

    count: int
    chosen_from: int
    countries: int
    episodes: int  # quarters of one country within five years of each other count as one
    first_quarter: str
    last_quarter: str
    synthetic: bool
    nearest: tuple[Precedent, ...]  # each in another country


class Precedents(Frozen):
    basis: PrecedentBasis
    packed: str  # by `rulebook.precedents.pack`: a tenth the cost of 3,000 numbers in every event, and a key for caches
