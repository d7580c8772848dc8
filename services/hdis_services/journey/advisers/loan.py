"""Lenders' quotes on this home's loan."""

from collections.abc import Sequence
from datetime import date

from hdis_services.journey.advisers.current import current_and_earlier, same_name
from hdis_services.journey.models.advice import LoanAdvice
from hdis_services.journey.words.risks import risk
from hdis_shared.mortgage.ranking import rank_quotes
from hdis_shared.property.state import DatedQuote, Details


def _product(dated: DatedQuote) -> object:
    quote = dated.quote
    return quote.lender.casefold(), quote.variable, quote.term_years, quote.frequency


def advise_loan(quotes: Sequence[DatedQuote], details: Details, loan: float, years: int, today: date) -> LoanAdvice:
    current, earlier = current_and_earlier(quotes, _product)
    day = min(today, details.closing or today)  # a hold that outlasted the closing never expired
    ranking = rank_quotes([dated.quote for dated in current], loan, years, day, details.prime, closing=details.closing)
    chosen = (quote for quote in ranking.in_order if same_name(quote.lender, details.lender))
    in_use = next(chosen, ranking.quotes[ranking.best])
    ends = in_use.expired or in_use.expires_before_closing
    return LoanAdvice(
        ranking=ranking,
        in_use=in_use,
        earlier=tuple(earlier),
        risks=(risk("loan", "rate_hold_ends", in_use.lender, day=in_use.terms.expires),) if ends else (),
    )
