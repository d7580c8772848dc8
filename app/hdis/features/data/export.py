"""What is stored, as records or as CSV that imports again."""

import io
from datetime import date
from typing import Literal

from hdis.home import Home
from hdis_services.ingest import export, local_source
from hdis_shared.base.errors import GET_DATA, UserError
from hdis_shared.data.place_months import EVERY_MONTH
from hdis_shared.data.places import HOME_TYPES, PLACES

What = Literal["newest", "all", "local"]


def export_records(home: Home, what: What = "newest") -> list[dict[str, str | float]]:
    """`newest` is what a decision reads, `all` is every version in force, and `local` is the figures by place."""
    if what == "local":
        records = export.local(local_source(home.settings)(list(PLACES), HOME_TYPES, date.max, EVERY_MONTH))
    else:
        records = (export.everything if what == "all" else export.newest)(home.observations())
    if not records:
        nothing = "No local figures are" if what == "local" else "Nothing is"
        raise UserError(f"{nothing} stored in {home.settings.home}.", GET_DATA)
    return records


def export_csv(home: Home, what: What = "newest") -> str:
    out = io.StringIO()
    export.write_csv(export_records(home, what), out)
    return out.getvalue()
