"""A filed memo, as the archive lists it."""

from datetime import date
from typing import Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.decision import Action

Format = Literal["md", "html", "pdf"]
FORMATS: tuple[Format, ...] = ("md", "html", "pdf")


class MemoRecord(Frozen):
    """One issue of one week's memo."""

    buyer: str
    week_ending: date
    issue: int  # from 1; the highest of a week is the one that stands
    action: Action
    as_of: date
    sample: bool
    store: str
    run: int
    paths: dict[Format, str]  # inside `Settings.memos`, with forward slashes
    replaced: bool = False  # by a later issue of the same week
