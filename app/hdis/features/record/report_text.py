"""A report's tables and findings, for a terminal."""

from collections.abc import Iterable, Iterator

from hdis.features.record.report import ReportTable
from hdis.terminal.layout import columns, paragraph


def bullets(sentences: Iterable[str]) -> Iterator[str]:
    return (paragraph(sentence, "  - ") for sentence in sentences)


def laid_out(tables: Iterable[ReportTable]) -> Iterator[str]:
    for table in tables:
        yield from ("", table.title)
        yield from columns([table.header, *table.rows], table.align)
        if table.note:
            yield paragraph(table.note, "  ")
