"""An xlsx workbook: CREA's, or a person's own tables."""

from functools import partial

from hdis_services.ingest.readers import bis, crea, headings, valet
from hdis_services.ingest.readers.lookalikes import CREA_DOWNLOAD
from hdis_services.ingest.readers.table import read_table
from hdis_services.ingest.readings import Contents
from hdis_shared.data.boards import Board
from hdis_shared.tables.errors import ForeignError
from hdis_shared.tables.grid import slug
from hdis_shared.tables.workbook import open_workbook


def read_workbook(data: bytes) -> Contents:
    with open_workbook(data) as book:
        for sheet in book:
            if slug(sheet.name) == crea.SHEET and not sheet.has_header(headings.is_header):
                return crea.read_crea(sheet.name, list(sheet.rows()))._replace(boards=partial(_boards, data))
        shown = [sheet for sheet in book if sheet.visible]
        tables = [sheet for sheet in shown if sheet.has_header(headings.is_header)]
        if not tables and shown[0].has_header(crea.has_benchmarks):
            raise ForeignError(f"this CREA workbook has no GREATER_TORONTO sheet. {CREA_DOWNLOAD}")
        if not tables and shown[0].has_header(valet.is_header):
            return valet.read_valet_rows(shown[0].rows())
        if not tables and shown[0].has_header(bis.is_header):
            return bis.read_bis(list(shown[0].rows()), text=False)
        parts = [read_table(sheet.calculated_rows(), sheet=sheet.name) for sheet in tables or shown[:1]]
        passed = [
            f"The sheet '{sheet.name}' is hidden or has no header we know, and was left out."
            for sheet in book
            if sheet not in tables and next(sheet.rows(), None)
        ]
    notes = dict.fromkeys([*(note for part in parts for note in part.notes), *passed])
    readings, local = [r for part in parts for r in part.readings], [r for part in parts for r in part.local]
    return Contents("table", readings, tuple(notes), local=local)


def _boards(data: bytes) -> list[Board]:
    with open_workbook(data) as book:
        return [board for sheet in book if (board := crea.read_board(sheet.name, sheet.rows()))]
