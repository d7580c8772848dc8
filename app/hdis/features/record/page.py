"""The Record page: what the call said to this buyer, what it would have said, and how it did in other markets."""

from fastapi import Response
from fastapi.responses import RedirectResponse

from hdis.features.call.decide import looking_at
from hdis.features.record.backtest import figures, findings, tables
from hdis.features.record.backtest import run as backtesting
from hdis.features.record.backtest.html import render_html
from hdis.features.record.backtest.model import Backtest
from hdis.features.record.backtest.walk import NoRecordError
from hdis.features.record.evidence import NoBoardsError, stored_evidence
from hdis.features.record.markets import figures as market_figures
from hdis.features.record.markets import findings as market_findings
from hdis.features.record.markets import tables as market_tables
from hdis.features.record.markets.model import Evidence
from hdis.features.record.past_calls import PastCall, calls_table, past_calls
from hdis.web.feature import api_router, page_router
from hdis.web.permission import BUYER
from hdis.web.visit import Visitor
from hdis_shared.data.series import Segment

router, api = page_router(BUYER), api_router(BUYER)
_MARKETS = {"market_figures": market_figures, "market_findings": market_findings, "market_tables": market_tables}


@api.get("/backtest")
def backtest(visit: Visitor, segment: Segment | None = None) -> Backtest:
    """The decision for every past month, and what followed."""
    buyer = looking_at(visit.buyer, segment)
    visit.results.ready(buyer)
    return visit.cached(backtesting.backtest, visit.results.situation(buyer))


@api.get("/calls")
def calls(visit: Visitor) -> list[PastCall]:
    """Each call recorded for this buyer, newest first, and what the price has done since."""
    entries = visit.home.ledger().entries(visit.buyer.id)
    return past_calls(entries, visit.results.pipeline, visit.results.basis.day)


@api.get("/evidence")
def evidence(visit: Visitor) -> Evidence:
    """The turn's record in every board of CREA's workbook."""
    return visit.cached(stored_evidence, visit.home, visit.results.pipeline, visit.results.basis.day)


@router.get("/backtest")
def record_page(visit: Visitor, segment: Segment | None = None) -> Response:
    try:
        test, why_none = backtest(visit, segment), None
    except NoRecordError as error:
        test, why_none = None, error
    try:
        others = evidence(visit)
    except NoBoardsError:
        others = None
    own = {"figures": figures, "findings": findings, "tables": tables, "why_none": why_none}
    return visit.render("backtest", test=test, calls=calls_table(calls(visit)), evidence=others, **own, **_MARKETS)


@router.get("/backtest/report")
def report_page(visit: Visitor, segment: Segment | None = None) -> Response:
    return visit.document(render_html([backtest(visit, segment)]))


@router.get("/backtest/markets")
def markets_page(visit: Visitor) -> Response:
    try:
        return visit.render("markets", evidence=evidence(visit), **_MARKETS)
    except NoBoardsError:
        return RedirectResponse(visit.link("/backtest#markets"))
