"""Where memos are kept, and what is on the shelf."""

import logging
import re
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from hdis_shared.base import clock
from hdis_shared.base.dates import week_ending
from hdis_shared.base.errors import NotFoundError
from hdis_shared.base.settings import Settings
from hdis_shared.model.memo import MemoFormat, MemoRecord

RECORD = "record.json"
_PLAIN = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))\w(?:[\w .-]{0,58}\w)?", re.IGNORECASE)

log = logging.getLogger(__name__)


class Shelved(NamedTuple):
    """An issue and its neighbours."""

    memo: MemoRecord
    previous: MemoRecord | None
    next: MemoRecord | None
    replaced_by: MemoRecord | None  # the issue of its week that stands


def buyer_folder(settings: Settings, buyer: str) -> Path:
    """The id itself where every file system takes it. Otherwise its letters and a hash, which no plain id can equal."""
    if _PLAIN.fullmatch(buyer):
        return settings.memos / buyer
    letters = re.sub(r"[^A-Za-z0-9]", "", buyer)[:24] or "buyer"
    return settings.memos / f"{letters}~{sha256(buyer.encode(errors='surrogatepass')).hexdigest()[:16]}"


def list_memos(settings: Settings, buyer: str, week: date | None = None) -> list[MemoRecord]:
    """Every issue, or those of one week. Newest first, but any from a clock that was ahead comes last."""
    this_week = week_ending(clock.today())
    found = map(_read, buyer_folder(settings, buyer).glob(f"{week or '[0-9]'}*/{RECORD}"))
    records = sorted(filter(None, found), key=lambda r: (r.week_ending <= this_week, r.week_ending, r.issue))
    last = {record.week_ending: record.issue for record in records}
    return [r.model_copy(update={"replaced": r.issue < last[r.week_ending]}) for r in reversed(records)]


def find_memo(settings: Settings, buyer: str, week: date, issue: int) -> Shelved:
    records = list_memos(settings, buyer)
    standing = {record.week_ending: record for record in records if not record.replaced}
    for newer, record, older in zip([None, *records], records, [*records[1:], None], strict=False):
        if (record.week_ending, record.issue) == (week, issue):
            return Shelved(record, older, newer, standing[week] if record.replaced else None)
    raise _not_found(week)


def read_memo(settings: Settings, buyer: str, week: date, issue: int, kind: MemoFormat) -> bytes:
    """Only a file that the archive lists: an address never becomes a path."""
    for record in list_memos(settings, buyer, week):
        if record.issue == issue and kind in record.paths:
            with suppress(OSError):
                return (settings.memos / record.paths[kind]).read_bytes()
    raise _not_found(week)


def _not_found(week: date) -> NotFoundError:
    return NotFoundError(f"There is no such memo for the week ending {week}. The Memos page lists those there are.")


def _read(path: Path) -> MemoRecord | None:
    try:
        return MemoRecord.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        log.warning("%s cannot be read, so that memo is left out of the archive.", path)
        return None
