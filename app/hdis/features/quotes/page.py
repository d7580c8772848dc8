"""Quotes: the offers that a buyer has from lenders, kept and ranked."""

from collections.abc import Mapping

from fastapi import Response

from hdis.features.cost.charts import leaving_chart
from hdis.features.cost.fields import LOAN
from hdis.features.cost.page import market_of
from hdis.features.quotes import action as quotes
from hdis.features.quotes import words
from hdis.features.quotes.store import QuoteBook
from hdis.web.feature import page_router
from hdis.web.permission import BUYER
from hdis.web.posted import Posted
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, StoreError, UserError, by_field
from hdis_shared.mortgage.quote_parsing import QUOTE_FIELDS

router = page_router(BUYER)
WORDS = {"quotes": words}


def _rank(visit: Visit, loan: Mapping[str, str]) -> quotes.ComparedQuotes | None:
    kept, basis = QuoteBook(visit.home.settings).quotes(visit.buyer_id), visit.results.basis
    if not kept:
        return None
    return quotes.rank(
        [each.quote for each in kept], visit.buyer.profile, loan, market_of(visit), basis.day, basis.policy
    )


def _page(
    visit: Visit, typed: Mapping[str, str], mistakes: Mapping[str, str], *, failed: str | None = None
) -> Response:
    """`failed` names the form that `mistakes` are about. A kept loan that no longer fits is shown as that form's."""
    book, ranked = QuoteBook(visit.home.settings), None
    loan, code = quotes.as_shown(LOAN, book.loan(visit.buyer.id)), 422 if failed else 200
    try:
        ranked = _rank(visit, loan)
    except UserError as error:
        if not failed:
            failed, mistakes = "loan", by_field(error, LOAN)
    running = sum(bool(quote.rank) for quote in ranked.quotes) if ranked else 0
    return visit.render(
        "quotes",
        code,
        kept=book.quotes(visit.buyer_id),
        removals=book.removals(visit.buyer_id),
        ranked=ranked,
        against_best=leaving_chart(ranked, against_best=True) if ranked and running > 1 else None,
        totals=ranked and leaving_chart(ranked, against_best=False),
        fields=QUOTE_FIELDS,
        loan_fields=LOAN,
        loan=loan,
        failed=failed,
        typed={**loan, **typed},
        mistakes=mistakes,
    )


@router.get("/quotes")
def page(visit: Visitor) -> Response:
    return _page(visit, {}, {})


@router.post("/quotes")
def add(visit: Visitor, form: Posted) -> Response:
    try:
        quote = quotes.keep_quote(visit.home, visit.buyer_id, form.submission(QUOTE_FIELDS), form["prime"])
    except FieldError as error:
        return _page(visit, form.typed, error.by_field, failed="quote")
    return visit.done(f"Added {quote.lender}'s quote.", "/quotes")


@router.post("/quotes/loan")
def set_loan(visit: Visitor, form: Posted) -> Response:
    sent = form.submission(LOAN)
    try:
        _rank(visit, loan := quotes.loan_after(visit.home, visit.buyer_id, sent))
    except UserError as error:
        return _page(visit, sent.changes, by_field(error, LOAN), failed="loan")
    QuoteBook(visit.home.settings).keep_loan(visit.buyer_id, loan)
    return visit.done("Compared again.", "/quotes")


def _edit_page(visit: Visit, number: int, changes: Mapping[str, str], mistakes: Mapping[str, str]) -> Response:
    kept = QuoteBook(visit.home.settings).quote(visit.buyer_id, number)
    seen = quotes.as_shown(QUOTE_FIELDS, kept.typed)
    return visit.render(
        "quote",
        422 if mistakes else 200,
        kept=kept,
        fields=QUOTE_FIELDS,
        loan_fields=LOAN,
        seen=seen,
        typed={**seen, **changes},
        mistakes=mistakes,
    )


@router.get("/quotes/{number}")
def edit(visit: Visitor, number: int) -> Response:
    return _edit_page(visit, number, {}, {})


@router.post("/quotes/{number}")
def correct(visit: Visitor, number: int, form: Posted) -> Response:
    sent = form.submission(QUOTE_FIELDS)
    try:
        quote = quotes.keep_quote(visit.home, visit.buyer_id, sent, form["prime"], number)
    except FieldError as error:
        return _edit_page(visit, number, sent.changes | {"prime": form["prime"]}, error.by_field)
    return visit.done(f"Saved {quote.lender}'s quote.", "/quotes")


@router.post("/quotes/{number}/remove")
def remove(visit: Visitor, number: int, form: Posted) -> Response:
    book = QuoteBook(visit.home.settings)
    lender = book.quote(visit.buyer_id, number).quote.lender
    book.remove(visit.buyer_id, number)
    return visit.done(f"Removed {lender}'s quote. You can put it back under Removed lately.", "/quotes")


@router.post("/quotes/{number}/put-back")
def put_back(visit: Visitor, number: int, form: Posted) -> Response:
    try:
        back = QuoteBook(visit.home.settings).put_back(visit.buyer_id, number)
    except StoreError:
        raise
    except UserError as error:
        return visit.done(str(error), "/quotes", failed=True)
    return visit.done(f"Put back what {back.newest.lender} quoted.", "/quotes")
