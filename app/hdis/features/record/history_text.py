"""The ledger as the terminal shows it."""

from collections.abc import Iterator, Sequence

from hdis.features.record.depart import Noted
from hdis.features.record.history import HistoryLine
from hdis.terminal.layout import columns, paragraph
from hdis_shared.base.formats import day_name
from hdis_shared.model.decision import is_buy
from hdis_shared.wording import call
from hdis_shared.wording.notices import SYNTHETIC
from hdis_shared.wording.turn import NOT_KNOWN, STATE_WORDS

_HEADER = ("Entry", "Date", "Buyer", "Market", "Figures", "Call", "Because")


def as_text(lines: Sequence[HistoryLine]) -> str:
    return "\n".join(_text(lines))


def _text(lines: Sequence[HistoryLine]) -> Iterator[str]:
    if any(line.sample for line in lines):
        yield SYNTHETIC
    header, *rows = columns([_HEADER, *map(_cells, lines)], "><<<<<<", indent="")
    yield header
    policy = None
    for line, row in zip(lines, rows, strict=True):
        if line.policy_hash != policy:
            policy = line.policy_hash
            yield f"       Under policy {line.rules} ({policy[:8]}):"
        yield row
        for departure in line.departures:
            yield paragraph(f"Acted against this on {day_name(departure.day)}: {departure.did}", "     ! ")
            yield paragraph(f"Why: {departure.why}", " " * 7)
    yield ""
    yield "* The call changed."
    yield "`hdis explain --entry N` traces an entry, and `hdis replay N` recomputes it."


def _cells(line: HistoryLine) -> list[str]:
    return [
        str(line.entry),
        str(line.as_of),
        line.buyer,
        f"{line.segment}, {line.area}",
        line.month,
        call.name(line.action) + (" *" if line.changed else ""),
        _because(line),
    ]


def _because(line: HistoryLine) -> str:
    if not line.supply_known:
        return NOT_KNOWN
    if line.stale:
        return "Stale data"
    if line.turn is None:
        return f"Plateau {line.probability:.2f}, leverage {line.leverage:.2f}"
    if line.turn == "open" and not is_buy(line.action):
        return f"{STATE_WORDS[line.turn]}, but held back"
    return STATE_WORDS[line.turn]


def noted(note: Noted) -> str:
    given = note.call
    advice = f'entry {note.departure.entry} ("{call.name(given.action)}", given on {day_name(given.as_of)})'
    said = paragraph(f"{'Already recorded' if note.known else 'Recorded'} against {advice}. `hdis history` shows it.")
    return f"{SYNTHETIC}\n{said}" if given.sample else said
