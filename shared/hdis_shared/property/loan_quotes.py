"""A buyer's loan quotes, as each of their properties sees them."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from hdis_shared.base.frozen import Frozen
from hdis_shared.mortgage.quotes import LoanQuote


class DatedQuote(Frozen):
    quote: LoanQuote
    entered: date | None = None


class LoanQuotes(NamedTuple):
    """Oldest first."""

    current: Sequence[DatedQuote] = ()
    earlier: Sequence[DatedQuote] = ()  # each replaced by a newer one for the same product
    prime: float | None = None


def product_of(quote: LoanQuote) -> tuple[object, ...]:
    return quote.lender.casefold(), quote.variable, quote.term_years, quote.frequency
