"""The offer sheet and the closing statement, each one page."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from hdis_services.journey.models.review import Money, Review
from hdis_services.journey.words import property as words
from hdis_services.journey.words import value
from hdis_shared.base.errors import UserError
from hdis_shared.base.formats import counted, day_name, dollars, to_the_cent
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.typeset import typeset
from hdis_shared.property import deadline_words as deadlines
from hdis_shared.wording.notices import SYNTHETIC

USUAL_DEPOSIT = 0.05
_MOST_RISKS, _LONGEST_RISK, _LONGEST_NAME, _LONGEST_PLACE = 4, 200, 24, 20


class Part(Frozen):
    title: str
    rows: Sequence[Sequence[str]] = ()
    strong: Sequence[int] = ()  # the rows in bold
    lines: Sequence[str] = ()


class Handout(Frozen):
    warning: str
    title: str
    subtitle: str
    figures: Sequence[tuple[str, str, str]]
    parts: Sequence[Part]
    footer: str


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}\N{HORIZONTAL ELLIPSIS}"


def _print(review: Review, title: str, figures: Sequence[tuple[str, str, str]], parts: Iterable[Part]) -> bytes:
    risks = [_cut(risk.text, _LONGEST_RISK) for risk in review.open_risks[:_MOST_RISKS]]
    more = len(review.open_risks) - len(risks)
    if more:
        risks.append(f"And {more} more, on the property's page.")
    sheet = Handout(
        warning=SYNTHETIC if review.sample else "",
        title=title,
        subtitle=f"{_cut(words.title(review), 60)}. {words.summary(review)}.",
        figures=figures,
        parts=[*parts, Part(title="Open risks", lines=risks or [words.NO_RISKS])],
        footer=f"As of {day_name(review.as_of)}. {words.NOT_ADVICE}",
    )
    return typeset(Path(__file__).with_name("sheet.typ"), sheet)


def _money(review: Review) -> Money:
    if review.money is None:
        raise UserError(f"The cost could not be worked out. {review.failed['money']}")
    return review.money


def offer_sheet(review: Review) -> bytes:
    if review.value is None:
        raise UserError(review.failed.get("value", "An offer sheet needs a value. Add comparable sales first."))
    if review.value.offer is None:
        raise UserError(" ".join(risk.text for risk in review.value.risks))
    valuation, offer, money = review.value.valuation, review.value.offer, _money(review)
    figures = [
        ("Estimated value", value.about(valuation), value.value_range(valuation)),
        ("Open at", dollars(offer.opening), value.opening_reason(offer)),
        ("Walk away above", dollars(offer.walk_away), value.walk_away_reason(offer)),
    ]
    sales = [
        (
            _cut(value.sale_name(c), _LONGEST_NAME),
            _cut(value.sale_place(c), _LONGEST_PLACE),
            day_name(c.date),
            dollars(c.price),
            dollars(c.adjusted_price),
            f"{c.weight:.0%}",
        )
        for c in valuation.comparables
    ]
    monthly = "" if money.monthly_cost is None else f" and {dollars(money.monthly_cost)} a month"
    conditions = (
        "financing, and your lawyer's reading of the status certificate"
        if review.condo
        else "financing and an inspection"
    )
    terms = [
        f"At {dollars(review.price)} you need {dollars(money.cash_to_close)} in cash{monthly}.",
        words.loan_line(money),
        f"A usual deposit is about {dollars(round(review.price * USUAL_DEPOSIT, -3))}, within 24 hours of acceptance.",
        f"Ask for three to five business days for {conditions}.",
    ]
    aside = f"Set aside as far out of line: {counted(len(valuation.set_aside), 'sale')}." if valuation.set_aside else ""
    notes = f"{aside} {value.asking_line(valuation, offer.asking_price)}".strip(), value.LIMITS
    head = ("Comparable", "Place", "Sold", "Price", "Adjusted", "Weight")
    parts = [
        Part(title="Comparable sales", rows=[head, *sales], strong=[0], lines=[*filter(None, notes)]),
        Part(title="Terms", lines=terms),
    ]
    return _print(review, "Offer sheet: keep it from the seller's side", figures, parts)


def closing_statement(review: Review) -> bytes:
    money, closing = _money(review), review.details.closing
    label, amount = words.cash_to_bring(money)
    monthly = "not known" if money.monthly_cost is None else dollars(money.monthly_cost)
    figures = [
        (label, to_the_cent(amount), "Your lawyer's own statement has the last word."),
        ("Closing day", day_name(closing) if closing else "not entered", f"A {closing:%A}." if closing else ""),
        ("Each month", monthly, words.loan_line(money)),
    ]
    lines = words.statement_lines(money)
    to_do = [(deadlines.TO_DO[each.name], deadlines.moment_name(each.due)) for each in review.schedule if not each.done]
    statement = Part(
        title="The cash, line by line",
        rows=[line[:2] for line in lines],
        strong=[number for number, (_, _, total) in enumerate(lines) if total],
        lines=list(words.money_notes(money, closing_only=True)),
    )
    return _print(
        review,
        "Closing statement",
        figures,
        [statement, Part(title="Still to do", rows=to_do)] if to_do else [statement],
    )
