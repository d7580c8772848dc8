"""What a memo says, in no format. Every string is plain text, and each renderer escapes all of it."""

from collections.abc import Iterable
from datetime import date
from enum import IntEnum
from typing import Literal

from pydantic import Field, field_validator

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import printable
from hdis_shared.model.decision import Action
from hdis_shared.model.market import Origin


class Need(IntEnum):
    """A memo that runs long gives up its items from the bottom of this list."""

    ESSENTIAL = 0  # never given up, so all of these together must fit
    CENTRAL = 1  # what every memo promises: the changes, the first steps, the risk and the regret
    IMPORTANT = 2
    USEFUL = 3
    DETAIL = 4


class Item(Frozen):
    text: str
    lead: str = ""  # a few words to scan by
    holds: bool | None = None  # of a sign or a check
    mark: Literal["?", "!"] | None = None  # in place of a tick or a cross: not known, or so with a caution
    need: Need = Field(Need.ESSENTIAL, exclude=True)
    brief: str | None = Field(None, exclude=True)  # stands in for `text` where there is no room for it

    @field_validator("lead")
    @classmethod
    def _closed(cls, lead: str) -> str:
        return lead if not lead or lead.endswith((".", "?", ":")) else f"{lead}."


class MemoChart(Frozen):
    svg: str
    caption: str


class Section(Frozen):
    title: str
    items: tuple[Item, ...]
    table: tuple[tuple[str, ...], ...] = ()  # before the items: a row of labels, and a row of their figures
    chart: MemoChart | None = None
    wide: bool = False  # across the page. These come first, and the others share two columns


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
    basis: str  # the month whose figures it rests on, and the confidence
    summary: tuple[str, ...]
    summary_source: Origin
    sections: tuple[Section, ...]
    fine_print: tuple[Section, ...]
    footer: str


def section(title: str, items: Iterable[Item | str]) -> Section:
    return Section(title=title, items=tuple(item if isinstance(item, Item) else Item(text=item) for item in items))


def in_order(lines: Iterable[str], *needs: Need) -> list[Item]:
    """Lines that come most important first, each with its need. The last need goes for all the rest."""
    return [Item(text=line, need=needs[min(nth, len(needs) - 1)]) for nth, line in enumerate(lines)]


def briefly(text: str, need: Need) -> Item:
    """An item whose first sentence can stand alone."""
    first, stop, _ = text.partition(". ")
    return Item(text=text, need=need, brief=f"{first}." if stop else None)


def clipped(text: str, most: int = 60) -> str:
    """A user's text, as one line short enough to leave the memo its page."""
    line = " ".join(printable(text).split())
    return line if len(line) <= most else f"{line[: most - 1].rstrip()}…"
