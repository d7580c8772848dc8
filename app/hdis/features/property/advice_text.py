"""Each adviser's result as the terminal shows it."""

from collections.abc import Iterable, Iterator

from hdis.features.property.value import Learned, Tested, Value
from hdis.features.quotes import words as quotes
from hdis.terminal.layout import columns, paragraph
from hdis_services.journey.models.advice import Advice, InspectionAdvice, InsuranceAdvice, LoanAdvice, Offer
from hdis_services.journey.words import advice as words
from hdis_services.journey.words.fields import SEVERITIES
from hdis_services.journey.words.property import NOT_ADVICE
from hdis_shared.base.formats import counted, day_name, dollars
from hdis_shared.property.sales import Valuation
from hdis_shared.wording.notices import SYNTHETIC

_HALF_BAR = 14


def bullets(lines: Iterable[str]) -> Iterator[str]:
    return (paragraph(line, "  - ") for line in lines)


def value_lines(valuation: Valuation, offer: Offer) -> Iterator[str]:
    yield paragraph(words.value_line(valuation))
    yield paragraph(f"Open at {dollars(offer.opening)}. {words.opening_reason(offer)}")
    yield paragraph(f"Walk away above {dollars(offer.walk_away)}. {words.walk_away_reason(offer)}")
    yield ""
    yield from columns(_waterfall(valuation), "<><")
    yield ""
    rows = [
        (words.sale_name(c)[:40], str(c.date), dollars(c.price), dollars(c.adjusted_price), f"{c.weight:.0%}")
        for c in valuation.comparables
    ]
    head, *lines = columns([("Comparable", "Sold", "Price", "Adjusted", "Weight"), *rows], "<<>>>")
    yield head
    for line, comparable in zip(lines, valuation.comparables, strict=True):
        yield from (line, paragraph(words.adjustments(comparable.adjustments), "      "))
    yield ""
    yield from map(paragraph, words.value_notes(valuation))


def _waterfall(valuation: Valuation) -> list[tuple[str, str, str]]:
    steps, levels = words.value_steps(valuation), [0.0]
    for _, amount in steps:
        levels.append(levels[-1] + amount)
    span = max(levels) - min(levels) or 1
    places = [round((level - min(levels)) / span * 2 * _HALF_BAR) for level in levels]
    bars = [
        (label, words.signed(amount), " " * min(start, end) + "-+"[amount > 0] * max(abs(end - start), 1))
        for (label, amount), start, end in zip(steps, places, places[1:], strict=False)
    ]
    first = ("The comparables sold for", dollars(valuation.sold_for), " " * places[0] + "|")
    return [first, *bars, ("Estimate", dollars(valuation.estimate), " " * places[-1] + "|")]


def value_text(value: Value) -> str:
    return "\n".join([*[SYNTHETIC] * value.sample, *value_lines(value, value.offer), *map(paragraph, value.notes)])


def trial_text(trial: Tested) -> str:
    skipped = f" {trial.skipped:,} more had too few comparables." if trial.skipped else ""
    valued = f"Valued {counted(trial.count, 'sale')} from {day_name(trial.test_from)} on, each from earlier ones alone."
    notes = [*([words.lesson_line(trial.lesson)] if trial.lesson else []), *trial.notes]
    notes += [f"Likeness weights: {words.weights(trial.likeness)}.", "The range aims to hold 80% of prices."]
    notes += ["These figures describe this file's market. Unless its sales are in the GTA, they are not the GTA's."]
    return "\n".join(
        [paragraph(valued + skipped), "", *columns(words.trial_rows(trial), "<>>>"), "", *map(paragraph, notes)]
    )


def learned_text(learned: Learned) -> str:
    outcome = "The new weights did better, and are kept." if learned.kept else "The old weights stay."
    return "\n".join([outcome, *bullets(map(words.lesson_line, reversed(learned.history)))])


def loan_lines(advice: LoanAdvice) -> Iterator[str]:
    ranking = advice.ranking
    yield paragraph(quotes.why(ranking))
    rows = [
        (q.label + " (in use)" * (q == advice.in_use), quotes.kind(q), dollars(q.payment), dollars(q.horizon_cost))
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
