"""Ranked quotes as the terminal shows them."""

from hdis.features.quotes import words
from hdis.features.quotes.action import ComparedQuotes
from hdis.terminal.layout import columns, paragraph
from hdis_shared.base.formats import capital, dollars, to_the_cent
from hdis_shared.mortgage.quotes import RankedQuote
from hdis_shared.wording.notices import SYNTHETIC


def as_text(ranked: ComparedQuotes) -> str:
    head = ["", "Lender", "Rate", "Payment", "APR", f"Cost {words.horizon(ranked)}"]
    loan = paragraph(words.loan(ranked, ranked.price, ranked.down_payment))
    changes = [paragraph(line, "  - ") for line in ranked.what_would_change]
    blocks = [
        [SYNTHETIC, loan] if ranked.sample else [loan],
        [paragraph(ranked.why)],
        list(columns([head, *map(_row, ranked.in_order)], "><<>>>", indent="")),
        ["What would change that", *changes] if changes else [],
        *([paragraph(quote.label), *(paragraph(line, "  ") for line in _details(quote))] for quote in ranked.in_order),
        [paragraph(line, "! ") for line in ranked.warnings],
        [paragraph(f"{words.COST} {words.APR} {words.NO_FORECAST} Not financial advice.")],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _row(quote: RankedQuote) -> list[str]:
    figures = [to_the_cent(quote.payment), f"{quote.apr:.2f}%", dollars(quote.horizon_cost)]
    return [str(quote.rank or "-"), quote.label, words.kind(quote), *figures]


def _details(quote: RankedQuote) -> list[str]:
    paid = f"Paid {words.frequency(quote)}. {capital(words.over_its_term(quote))}"
    return [line for line in (paid, words.leaving(quote), words.trigger(quote)) if line]
