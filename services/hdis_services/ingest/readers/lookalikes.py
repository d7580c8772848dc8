"""Publishers' files in forms that we do not read. Each is told which download to choose instead."""

import re
from collections.abc import Iterable

from hdis_shared.tables.errors import ForeignError
from hdis_shared.tables.grid import Row, slug

CREA_DOWNLOAD = "Download the English MLS HPI zip from CREA's HPI tool page at crea.ca, and import it unopened."
STATCAN_DOWNLOAD = (
    "On the table's English page at statcan.gc.ca, choose 'Download options', then 'CSV: Download entire table', "
    "and import that zip."
)
STATCAN_IN_FRENCH = f"this Statistics Canada table is in French. {STATCAN_DOWNLOAD}"
# Matched against the first rows, with every run of spaces or marks as one underscore.
_FORMS = {
    "_vecteur_.*_valeur_|_periode_de_reference_geo_": STATCAN_IN_FRENCH,
    r"_table(?:au)?_\d\d_\d\d_\d{4}_|_ref_date_geo_": (
        f"this Statistics Canada table is laid out for reading, without its series' codes. {STATCAN_DOWNLOAD}"
    ),
    "_(?:composite|apartment|single_family)_(?:hpi|benchmark)_": (
        f"this is one sheet of CREA's workbook, and it does not say which market it is for. {CREA_DOWNLOAD}"
    ),
    "_(?:compose|composite|appartement|unifamiliale?)_(?:ipp|prix_(?:de_)?re)|_ipp_(?:mls|compose)": (
        f"this is CREA's price index in French. {CREA_DOWNLOAD}"
    ),
}


def refuse_lookalike(rows: Iterable[Row]) -> None:
    """For a file with no header that we know."""
    text = f"_{'_'.join(slug(cell) for row in rows for cell in row.cells[:50] if cell)[:20_000]}_"
    for form, reason in _FORMS.items():
        if re.search(form, text):
            raise ForeignError(reason)
