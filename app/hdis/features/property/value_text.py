"""A value, what was read for it and the test of the method, as the terminal shows them."""

from collections.abc import Iterator

from hdis.features.property.advice_text import bullets
from hdis.features.property.value import Learned, TestedValuation, Value
from hdis.features.property.waterfall import LEAST_SPAN
from hdis.terminal.layout import columns, paragraph
from hdis_services.journey.models.advice import Offer
from hdis_services.journey.models.reading import SheetReading
from hdis_services.journey.words import reading as reading_words
from hdis_services.journey.words import value as words
from hdis_shared.base.formats import counted, day_name, dollars, listed
from hdis_shared.property.sales import Valuation
from hdis_shared.wording.notices import SYNTHETIC

_HALF_BAR = 14
_UNREAD_NAMED = 12


def reading_notes(reading: SheetReading) -> Iterator[str]:
    meanings = reading_words.MEANINGS
    read = [f"{each.heading} = {meanings[each.meaning].lower()}" for each in reading.columns if each.meaning]
    yield f"{reading_words.summary(reading)} Its columns: {'; '.join(read)}."
    if unread := [each.heading for each in reading.columns if not each.meaning]:
        more = [f"{len(unread) - _UNREAD_NAMED:,} more"] if len(unread) > _UNREAD_NAMED else []
        yield f"Columns not read: {listed([*unread[:_UNREAD_NAMED], *more])}. To correct one, use --column."
    yield from reading_words.omissions(reading)


def value_lines(valuation: Valuation, offer: Offer | None) -> Iterator[str]:
    if valuation.doubt:
        yield paragraph(words.no_offer(valuation.doubt))
    yield paragraph(words.value_line(valuation))
    if offer:
        yield paragraph(f"Open at {dollars(offer.opening)}. {words.opening_reason(offer)}")
        yield paragraph(f"Walk away above {dollars(offer.walk_away)}. {words.walk_away_reason(offer)}")
    asking = words.asking_line(valuation, offer.asking_price if offer else None)
    yield from map(paragraph, filter(None, (*words.warnings(valuation), asking)))
    yield ""
    yield from columns(_waterfall(valuation), "<><")
    yield ""
    rows = [
        (words.sale_name(c)[:40], str(c.date), dollars(c.price), dollars(c.adjusted_price), f"{c.weight:.0%}")
        for c in valuation.comparables
    ]
    head, *lines = columns([("Comparable", "Sold", "Price", "Adjusted", "Weight"), *rows], "<<>>>")
    yield head
    for line, each in zip(lines, valuation.comparables, strict=True):
        said = words.sale_place(each), f"Adjustments: {words.adjustments(each.adjustments)}"
        yield from (line, paragraph(". ".join(filter(None, said)), "      "))
    yield ""
    yield from map(paragraph, words.value_notes(valuation))


def _waterfall(valuation: Valuation) -> list[tuple[str, str, str]]:
    steps, levels = words.value_steps(valuation), [0.0]
    for _, amount in steps:
        levels.append(levels[-1] + amount)
    span = max(max(levels) - min(levels), valuation.sold_for * LEAST_SPAN)
    places = [round((level - min(levels)) / span * 2 * _HALF_BAR) for level in levels]
    bars = [
        (label, words.signed(amount), " " * min(start, end) + "-+"[amount > 0] * max(abs(end - start), 1))
        for (label, amount), start, end in zip(steps, places, places[1:], strict=False)
    ]
    first = ("The comparables sold for", dollars(valuation.sold_for), " " * places[0] + "|")
    return [first, *bars, ("Estimate", dollars(valuation.estimate), " " * places[-1] + "|")]


def value_text(value: Value) -> str:
    label = [SYNTHETIC] if value.sample else []
    read = map(paragraph, reading_notes(value.reading))
    return "\n".join([*label, *read, "", *value_lines(value, value.offer)])


def trial_text(trial: TestedValuation) -> str:
    skipped = f" {trial.skipped:,} more had too few comparables." if trial.skipped else ""
    valued = f"Valued {counted(trial.count, 'sale')} from {day_name(trial.test_from)} on, each from earlier ones alone."
    notes = [words.lesson_line(trial.lesson)] if trial.lesson else []
    notes += [f"Likeness weights: {words.weights(trial.likeness)}.", "The range aims to hold 80% of prices."]
    notes += ["These figures describe this file's market, in its own months."]
    read, table = map(paragraph, reading_notes(trial.reading)), columns(words.trial_rows(trial), "<>>>>")
    return "\n".join([*read, "", paragraph(valued + skipped), "", *table, "", *map(paragraph, notes)])


def learned_text(learned: Learned) -> str:
    outcome = "The new weights did better, and are kept." if learned.kept else "The old weights stay."
    return "\n".join([outcome, *bullets(map(words.lesson_line, reversed(learned.history)))])
