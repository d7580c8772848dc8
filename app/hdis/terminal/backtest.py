"""A backtest as the terminal shows it."""

from collections.abc import Iterator

from hdis.evidence.backtest import findings, tables
from hdis.evidence.backtest.model import Backtest
from hdis.terminal.layout import columns, paragraph
from hdis_shared.wording.notices import SYNTHETIC


def as_text(test: Backtest, *, months: bool = True) -> str:
    return "\n".join(_lines(test, months))


def _lines(test: Backtest, months: bool) -> Iterator[str]:
    if test.sample:
        yield SYNTHETIC
    yield paragraph(f"{findings.title(test)}: {findings.scope(test)}")
    yield from (paragraph(finding, "  - ") for finding in findings.headlines(test))
    for table in (*tables.results(test), *([tables.month_by_month(test.months)] if months else [])):
        yield from ("", table.title)
        yield from columns([table.header, *table.rows], table.align)
        yield paragraph(table.note, "  ")
    yield from ("", "Read this record with care")
    yield from (paragraph(caveat, "  - ") for caveat in findings.caveats(test))
    yield from ("", paragraph(f"Policy {test.policy_version} ({test.policy_hash}). Not financial advice."))
