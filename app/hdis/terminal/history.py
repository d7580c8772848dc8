"""The ledger as the terminal shows it."""

from collections.abc import Iterator, Sequence

from hdis.actions.history import Line
from hdis.terminal.layout import columns, paragraph
from hdis_shared.base.text import printable
from hdis_shared.wording.notices import SYNTHETIC

_HEADER = ("Entry", "Date", "Buyer", "Market", "Month", "Action", "Row", "P", "L", "Policy")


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
