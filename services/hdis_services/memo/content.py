"""What a memo says, in no format. Every string is plain text, and each renderer escapes all of it."""

from collections.abc import Iterable
from datetime import date

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import printable
from hdis_shared.model.decision import Action
from hdis_shared.model.market import Origin


class Item(Frozen):
    text: str
    lead: str = ""  # a word or two to scan by


class Chart(Frozen):
    svg: str
    caption: str  # stands on its own, since Markdown shows nothing else


class Section(Frozen):
    title: str
    items: tuple[Item, ...]
    table: tuple[tuple[str, ...], ...] = ()  # before the items; the first row is the heading
    chart: Chart | None = None


class Narration(Frozen):
    """The summary's lines about the market. They hold no figures."""

    lines: tuple[str, ...]
    source: Origin
    reason: str | None = None  # why rules answered in place of a model


class Memo(Frozen):
    notices: tuple[str, ...]  # before anything else
    title: str
    subject: str
    week_ending: date
    action: Action | None  # None on the page that says there is no decision
    call: str  # the action in plain words
    basis: str  # its row and the confidence
    summary: tuple[str, ...]
    summary_source: Origin
    sections: tuple[Section, ...]
    fine_print: tuple[Section, ...]
    footer: str


def section(title: str, items: Iterable[Item | str], table: Iterable[tuple[str, ...]] = ()) -> Section:
    entries = tuple(item if isinstance(item, Item) else Item(text=item) for item in items)
    return Section(title=title, items=entries, table=tuple(table))


def clipped(text: str, most: int = 60) -> str:
    """A user's text, as one line short enough to leave the memo its page."""
    line = " ".join(printable(text).split())
    return line if len(line) <= most else f"{line[: most - 3]}..."
