"""Each adviser's result as the terminal shows it."""

from collections.abc import Iterable, Iterator

from hdis.features.quotes import words as quotes
from hdis.terminal.layout import columns, paragraph
from hdis_services.journey.models.advice import Advice, InspectionAdvice, InsuranceAdvice, LoanAdvice
from hdis_services.journey.words import advice as words
from hdis_services.journey.words.fields import SEVERITIES
from hdis_services.journey.words.property import NOT_ADVICE
from hdis_shared.base.formats import dollars


def bullets(lines: Iterable[str]) -> Iterator[str]:
    return (paragraph(line, "  - ") for line in lines)


def loan_lines(advice: LoanAdvice) -> Iterator[str]:
    ranking = advice.ranking
    yield paragraph(quotes.why(ranking))
    rows = [
        (
            f"{q.label} (in use)" if q == advice.in_use else q.label,
            quotes.kind(q),
            dollars(q.payment),
            dollars(q.horizon_cost),
        )
        for q in ranking.in_order
    ]
    yield from columns([("Lender", "Rate", "Payment", f"Cost {quotes.horizon(ranking)}"), *rows], "<<>>")
    yield from bullets([*quotes.warnings(ranking), *quotes.what_would_change(ranking)])
    yield from bullets(map(words.earlier_loan, advice.earlier))


def insurance_lines(advice: InsuranceAdvice) -> Iterator[str]:
    yield paragraph(words.insurance_line(advice))
    rows = [(q.insurer, dollars(q.premium), words.deductible(q), words.cover_gaps(q)) for q in advice.quotes]
    yield from columns([("Insurer", "Premium", "Deductible", "Gaps in cover"), *rows], "<>><")
    yield from bullets([*words.insurance_questions(advice), *map(words.earlier_cover, advice.earlier)])


def inspection_lines(advice: InspectionAdvice) -> Iterator[str]:
    yield from map(paragraph, words.inspection_lines(advice))
    yield from columns(
        [(f"{f.number}.", f.what, SEVERITIES[f.severity], words.repair_cost(f)) for f in advice.findings], "><<>"
    )


def alone(lines: Iterable[str], advice: Advice) -> str:
    risks = ["", "Risks", *bullets(risk.text for risk in advice.risks)] if advice.risks else []
    return "\n".join([*lines, *risks, "", paragraph(NOT_ADVICE)])
