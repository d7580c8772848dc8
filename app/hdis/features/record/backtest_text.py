"""Backtests as the terminal shows them."""

from collections.abc import Iterator, Sequence

from hdis.features.record.backtest import findings, tables
from hdis.features.record.backtest.model import Backtest
from hdis.features.record.report import bullets, laid_out
from hdis.terminal.layout import paragraph
from hdis_shared.wording.notices import SYNTHETIC


def as_text(tests: Sequence[Backtest], *, full: bool = False) -> str:
    first, more = tests[0], "" if full else " --full adds every month, and simpler rules. --html FILE draws it."
    said: set[str] = set()
    records = "\n\n\n".join("\n".join(_lines(test, full, said)) for test in tests)
    ending = paragraph(f"Policy {first.policy_version} ({first.policy_hash}). Not financial advice.{more}")
    return "\n".join([*([SYNTHETIC] if first.sample else []), records, "", ending])


def _lines(test: Backtest, full: bool, said: set[str]) -> Iterator[str]:
    """Notes and caveats that an earlier record has `said` are left out."""

    def once(text: str) -> str:
        new = text not in said
        said.add(text)
        return text if new else ""

    yield paragraph(f"{findings.title(test)}: {findings.scope(test)}")
    yield from bullets([*findings.headlines(test), *findings.mistakes(test)])
    shown = (tables.results, tables.listings) if full else (tables.costs, tables.studies)
    yield from laid_out(table._replace(note=once(table.note)) for group in shown for table in group(test))
    if caveats := list(filter(once, findings.caveats(test) if full else findings.warnings(test))):
        yield from ("", "Read this record with care", *bullets(caveats))
