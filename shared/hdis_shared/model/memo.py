"""A filed memo, as the archive lists it."""

import re
from datetime import date
from typing import Literal

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import printable
from hdis_shared.model.decision import Action

MemoFormat = Literal["md", "html", "pdf"]
FORMATS: tuple[MemoFormat, ...] = ("md", "html", "pdf")
_NOT_IN_A_FILE_NAME = re.compile(r'[\s/\\:*?"<>|.-]+')
_LONGEST_NAME = 40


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
    paths: dict[MemoFormat, str]  # inside `Settings.memos`, with forward slashes
    replaced: bool = False  # by a later issue of the same week
    # A memo filed by the first release has none of these.
    profile_hash: str | None = None
    policy_hash: str | None = None
    changes: tuple[str, ...] = Field((), description="What the memo says changed since the one before.")

    def file_name(self, kind: MemoFormat, whose: str = "") -> str:
        """For a download or an attachment. No two issues share one."""
        issue = [f"issue-{self.issue}"] if self.replaced or self.issue > 1 else []
        marks = [str(self.week_ending), *issue, *(["replaced"] if self.replaced else [])]
        return memo_file_name(whose, "-".join(marks), kind, sample=self.sample)


def memo_file_name(whose: str, when: str, ending: str, *, sample: bool) -> str:
    """One that every file system takes, whatever the buyer is called."""
    name = _NOT_IN_A_FILE_NAME.sub("-", printable(whose))[:_LONGEST_NAME].strip("-")
    return f"{'-'.join(filter(None, ('sample' if sample else '', 'memo', name, when)))}.{ending}"
