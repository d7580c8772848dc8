"""Owns the observations and the clock, and starts each run."""

from hdis_services.ingest import export, inbox, sample
from hdis_services.ingest.batches import batch
from hdis_services.ingest.coverage import (
    Coverage,
    LibraryCoverage,
    Missing,
    coverage,
    gap_notes,
    library_coverage,
    missing,
    newest_rows,
)
from hdis_services.ingest.downloads import Downloads
from hdis_services.ingest.feeds.fetch import fetch_attended, try_feeds
from hdis_services.ingest.feeds.outcome import OF_NO_USE, Fetched, Probe, Progress
from hdis_services.ingest.feeds.terms import HOW_TO_ACCEPT, TERMS, accept_terms, awaiting_terms, terms_lines
from hdis_services.ingest.importer import Importer, writable_store
from hdis_services.ingest.local import local_source
from hdis_services.ingest.readers.detect import read_boards
from hdis_services.ingest.readers.headings import column_name
from hdis_services.ingest.readings import Contents, Reading, ValueRefusedError
from hdis_services.ingest.settings import IngestEnvironment
from hdis_services.ingest.shape import shape_of
from hdis_services.ingest.step import market_mark
from hdis_services.ingest.undo import withdraw

__all__ = [
    "HOW_TO_ACCEPT",
    "OF_NO_USE",
    "TERMS",
    "Contents",
    "Coverage",
    "Downloads",
    "Fetched",
    "Importer",
    "IngestEnvironment",
    "LibraryCoverage",
    "Missing",
    "Probe",
    "Progress",
    "Reading",
    "ValueRefusedError",
    "accept_terms",
    "awaiting_terms",
    "batch",
    "column_name",
    "coverage",
    "export",
    "fetch_attended",
    "gap_notes",
    "inbox",
    "library_coverage",
    "local_source",
    "market_mark",
    "missing",
    "newest_rows",
    "read_boards",
    "sample",
    "shape_of",
    "terms_lines",
    "try_feeds",
    "withdraw",
    "writable_store",
]
