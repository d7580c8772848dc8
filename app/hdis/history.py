"""The ledger as a buyer reads it, with the times they went against it."""

from collections.abc import Iterator, Sequence
from datetime import date

from hdis.recorded import find
from hdis.terminal import columns, paragraph
from hdis_shared.base.errors import UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import printable
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.decision import Action, GuardName
from hdis_shared.model.market import Level
from hdis_shared.stores.ledger import Departure, Entry
from hdis_shared.wording.notices import SYNTHETIC

_HEADER = ("Entry", "Date", "Buyer", "Market", "Month", "Action", "Row", "P", "L", "Policy")


class Departed(Frozen):
    day: date
    did: str
    why: str


class Line(Frozen):
    entry: int
    as_of: date
    buyer: str
    sample: bool
    segment: Segment
    area: Area
    month: str
    action: Action
    changed: bool  # from this buyer's last; their first counts
    row: int
    table_action: Action
    failed_guards: tuple[GuardName, ...]
    confidence: Level
    probability: float
    leverage: float
    stale: tuple[str, ...]
    policy_hash: str
    departures: tuple[Departed, ...]


def history(entries: Sequence[Entry], departures: Sequence[Departure]) -> list[Line]:
    return [
        Line.model_validate(
            dict(entry.week)
            | dict(entry.call)
            | {"entry": entry.id, "changed": entry.changed}
            | {"departures": [departure._asdict() for departure in departures if departure.entry == entry.id]}
        )
        for entry in entries
    ]


def advice_in_force(entries: Sequence[Entry], day: date, number: int | None) -> Entry:
    """The entry that a buyer acting on `day` went against."""
    if number is not None:
        entries = [find(entries, number)]
    buyers = sorted({entry.call.buyer for entry in entries})
    if len(buyers) > 1:
        raise UserError(f"The ledger holds several buyers. Choose one with --buyer: {', '.join(buyers)}.")
    given = [entry for entry in entries if entry.call.as_of <= day]
    if not given:
        first = entries[0]
        raise UserError(f"{day} is before the advice of entry {first.id}, given on {first.call.as_of}. Check --on.")
    return given[-1]


def as_text(lines: Sequence[Line]) -> str:
    return "\n".join(_text(lines))


def _text(lines: Sequence[Line]) -> Iterator[str]:
    if any(line.sample for line in lines):
        yield SYNTHETIC
    header, *rows = columns([_HEADER, *map(_cells, lines)], "><<<<<>>><", indent="")
    yield header
    for line, row in zip(lines, rows, strict=True):
        yield row
        for departure in line.departures:
            yield paragraph(f"Acted against this on {departure.day}: {departure.did}", "     ! ")
            yield paragraph(f"Why: {departure.why}", " " * 7)
    yield ""
    yield "* The action changed. P is the plateau score and L the buyer's leverage."
    if any(line.stale for line in lines):
        yield "(stale) Needed data was so overdue that the action could be no more than WAIT."
    yield "`hdis explain --entry N` traces an entry, and `hdis replay N` recomputes it."


def _cells(line: Line) -> list[str]:
    return [
        str(line.entry),
        str(line.as_of),
        printable(line.buyer),
        f"{line.segment}, {line.area}",
        line.month,
        line.action + " *" * line.changed + " (stale)" * bool(line.stale),
        str(line.row),
        f"{line.probability:.2f}",
        f"{line.leverage:.2f}",
        line.policy_hash[:8],
    ]
