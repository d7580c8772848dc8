"""Stored observations as rows of our CSV form."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TextIO

from hdis_services.ingest.coverage import newest_rows
from hdis_services.ingest.readers.headings import COLUMNS
from hdis_services.ingest.readers.table import FORMULA
from hdis_shared.base.dates import month_label
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import Observation
from hdis_shared.data.place_months import FIGURES, LocalMonth
from hdis_shared.data.series import SERIES, period_label

ExportRow = dict[str, str | float]
_KEYS = ("date", "segment", "area", "place", "home_type")


def newest(observations: Sequence[Observation]) -> list[ExportRow]:
    """The last revision of each value, and for prices the one edition that a decision would read."""
    dataset = Dataset(observations)
    records: dict[tuple[str, str, str], ExportRow] = defaultdict(dict)
    market = (row for key in dataset.keys() for row in newest_rows(dataset, *key))  # noqa: SIM118
    for row in (*market, *dataset.library_editions.newest_rows()):
        records[period_label(row.series, row.period), row.segment, row.area] |= _record(row)
    return [records[key] for key in sorted(records)]


def everything(observations: Iterable[Observation]) -> list[ExportRow]:
    """One row for each stored value, with all that is needed to import it again as it was."""
    return [
        _record(o) | {"released": str(o.released), "vintage": o.vintage, "source": o.source, "source_place": o.place}
        for o in observations
    ]


def local(rows: Iterable[LocalMonth]) -> list[ExportRow]:
    def record(row: LocalMonth) -> ExportRow:
        figures = {name: int(value) if value % 1 == 0 else value for name, value in row.figures.items()}
        return {"date": month_label(row.month), "place": row.place, "home_type": row.home_type, **figures}

    return [record(row) for row in sorted(rows, key=lambda row: row.month)]


def _record(row: Observation) -> ExportRow:
    value = int(row.value) if row.value.is_integer() else row.value
    return {"date": period_label(row.series, row.period), "segment": row.segment, "area": row.area, row.series: value}


def write_csv(records: Sequence[ExportRow], out: TextIO) -> None:
    used = {name for record in records for name in record}
    order = (*_KEYS, *SERIES, *FIGURES, *COLUMNS)
    writer = csv.DictWriter(out, [name for name in dict.fromkeys(order) if name in used], lineterminator="\r\n")
    writer.writeheader()
    writer.writerows({name: _inert(cell) for name, cell in record.items()} for record in records)


def _inert(cell: str | float) -> str | float:
    """A file's name could be a formula. The apostrophe stops a spreadsheet running it, and import takes it off."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
