"""The buyer's quotes, ranked on this home's loan."""

from datetime import date

from hdis_services.journey.advisers.current import same_name
from hdis_services.journey.models.advice import LoanAdvice
from hdis_services.journey.words.risks import risk
from hdis_shared.base.money import given
from hdis_shared.mortgage.ranking import rank_quotes
from hdis_shared.property.loan_quotes import LoanQuotes, product_of
from hdis_shared.property.state import Details


def quotes_for(details: Details, quotes: LoanQuotes) -> LoanQuotes:
    """A quote that came after a home's closing is for another home, and replaces nothing on this one."""
    last = details.closing or date.max
    late = [dated for dated in quotes.current if (dated.entered or last) > last]
    in_time = {product_of(dated.quote): dated for dated in quotes.earlier if (dated.entered or last) <= last}
    revived = [in_time[product] for product in dict.fromkeys(product_of(d.quote) for d in late) if product in in_time]
    return LoanQuotes(
        current=[*revived, *(dated for dated in quotes.current if dated not in late)],
        earlier=[dated for dated in quotes.earlier if dated not in revived],
        prime=given(details.prime, quotes.prime),
    )


def advise_loan(quotes: LoanQuotes, details: Details, loan: float, years: int, today: date) -> LoanAdvice:
    day = min(today, details.closing or today)  # a hold that outlasted the closing never expired
    ranking = rank_quotes(
        [each.quote for each in quotes.current], loan, years, day, quotes.prime, None, details.closing
    )
    chosen = (quote for quote in ranking.in_order if same_name(quote.lender, details.lender))
    in_use = next(chosen, ranking.quotes[ranking.best])
    ends = in_use.expired or in_use.expires_before_closing
    return LoanAdvice(
        ranking=ranking,
        in_use=in_use,
        earlier=tuple(quotes.earlier),
        risks=(risk("loan", "rate_hold_ends", in_use.lender, day=in_use.terms.expires),) if ends else (),
    )
