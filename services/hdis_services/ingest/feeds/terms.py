"""The publishers' terms, and whether this home has accepted those that ask for it."""

from typing import NamedTuple

from hdis_services.ingest.settings import IngestEnvironment
from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from hdis_shared.stores.feeds import PUBLISHERS, FeedBook


class Terms(NamedTuple):
    summary: str
    address: str  # of the publisher's own words, or the page that leads to them
    must_accept: bool = False


TERMS = {
    "trreb": Terms(
        "Market Watch is for your personal use. You may not pass it on or republish it.",
        "https://trreb.ca/market-data/market-watch/",
        must_accept=True,
    ),
    "crea": Terms(
        "The MLS Home Price Index is for private, non-commercial use. You may not publish or display it without "
        "CREA's consent. Accepting here stands for pressing “Accept and download data” on CREA's page.",
        IngestEnvironment.model_fields["crea_url"].default,
        must_accept=True,
    ),
    "valet": Terms("Its rates may be reused, with credit.", "https://www.bankofcanada.ca/terms/"),
    "statcan": Terms("Its tables may be reused, with credit.", "https://www.statcan.gc.ca/en/reference/licence"),
    "bis": Terms("Its statistics may be reused, with credit.", "https://www.bis.org/terms_statistics.htm"),
}
HOW_TO_ACCEPT = "Accept them on the Data page. Or run `hdis fetch --accept-terms`, or set HDIS_ACCEPT_TERMS=1."


def awaiting_terms(settings: Settings) -> list[str]:
    """The feeds that are not asked for anything until their terms are accepted."""
    if settings.offline or IngestEnvironment.read().accept_terms or FeedBook(settings).terms_accepted():
        return []
    return [feed for feed, terms in TERMS.items() if terms.must_accept]


def accept_terms(settings: Settings) -> None:
    FeedBook(settings).accept_terms(clock.now())


def terms_lines() -> list[str]:
    return [f"{PUBLISHERS[feed]}: {terms.summary} {terms.address}" for feed, terms in TERMS.items()]
