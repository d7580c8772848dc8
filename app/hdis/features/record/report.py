"""What the reports share: tables as text cells, for a terminal or for a page that needs no other file or script."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hdis.terminal.layout import columns, paragraph


class ReportTable(NamedTuple):
    title: str
    note: str
    header: Sequence[str]
    align: str  # < or > for each column
    rows: Sequence[Sequence[str]]

    @property
    def numbers(self) -> list[int]:
        """The columns that hold numbers, counted from 1."""
        return [place for place, side in enumerate(self.align, 1) if side == ">"]

    def without(self, heading: str) -> "ReportTable":
        at = self.header.index(heading)
        header, *rows = ([*cells[:at], *cells[at + 1 :]] for cells in (self.header, *self.rows))
        return self._replace(header=header, align=self.align[:at] + self.align[at + 1 :], rows=rows)


def render(template: str, **context: object) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to load, and most runs write no page

    from hdis_shared.wording import notices

    pages = Environment(
        loader=PackageLoader("hdis.features.record", "reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template(template).render(notices=notices, **context)


def bullets(sentences: Iterable[str]) -> Iterator[str]:
    return (paragraph(sentence, "  - ") for sentence in sentences)


def laid_out(tables: Iterable[ReportTable]) -> Iterator[str]:
    for table in tables:
        yield from ("", table.title)
        yield from columns([table.header, *table.rows], table.align)
        if table.note:
            yield paragraph(table.note, "  ")
