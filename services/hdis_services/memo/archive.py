"""Files one memo per buyer per week, however its decisions are repeated, reordered or interrupted."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from hdis_services.memo.changes import what_changed
from hdis_services.memo.content import Narration
from hdis_services.memo.formats import render
from hdis_services.memo.narrator import narrate
from hdis_services.memo.outline import compose
from hdis_shared.base.atomic import sync_folder, write_whole
from hdis_shared.base.dates import week_ending
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.settings import Settings
from hdis_shared.buyers.comparing import numbers_hash
from hdis_shared.buyers.identity import is_removed
from hdis_shared.buyers.profile import Profile
from hdis_shared.events import DecisionMade, MemoPublished, follow
from hdis_shared.model.assessment import need
from hdis_shared.model.memo import FORMATS, MemoRecord
from hdis_shared.stores.memos import RECORD, buyer_folder, list_memos


class _Run(Frozen):
    store: str
    run: int
    as_of: date


def publish(event: DecisionMade, settings: Settings) -> MemoPublished | None:
    """The event for the memo that this run wrote, now or earlier. None if the week's memo stands."""
    week, buyer = _Week(event, settings), event.assessment.buyer.id
    try:
        published = None if is_removed(settings.buyers, buyer) else _publish(week)
    finally:
        if removed := is_removed(settings.buyers, buyer):  # perhaps while it was being written
            shutil.rmtree(week.folder, ignore_errors=True)
    return None if removed else published


def _publish(week: "_Week") -> MemoPublished | None:
    event, settings = week.event, week.settings
    week.folder.mkdir(parents=True, exist_ok=True)
    # A language model can be slow, so it is asked before the lock is taken.
    narration = narrate(event.assessment, settings) if week.is_due(week.issues()) else None
    with FileLock(week.folder / ".lock"):
        issues = week.issues()
        record = next((r for r in issues if (r.store, r.run) == (event.store, event.run)), None)
        if record is None and week.is_due(issues):
            record = week.write(narration, issues[0] if issues else None)
        if record is None:
            week.pass_over(issues)
            return None
    return follow(event, MemoPublished, **record.model_dump(), files=tuple(record.paths.values()))


class _Week:
    """One buyer's week, as one run sees it."""

    def __init__(self, event: DecisionMade, settings: Settings) -> None:
        self.event, self.settings, self.state = event, settings, event.assessment
        self.friday = week_ending(self.state.as_of)
        self.folder = buyer_folder(settings, self.state.buyer.id)
        self._passed_file = self.folder / f".{self.friday}.passed"

    def issues(self) -> list[MemoRecord]:
        return list_memos(self.settings, self.state.buyer.id, self.friday)

    def is_due(self, issues: Sequence[MemoRecord]) -> bool:
        return not issues or (self._is_newest(issues) and self._outdates(issues[0]))

    def _outdates(self, standing: MemoRecord) -> bool:
        """A memo gives way to another call or to the buyer's first numbers, and always if the clock was ahead."""
        if standing.action != need(self.state.decision).action:
            return True
        if standing.profile_hash == Profile().hash != numbers_hash(self.state.buyer.profile):
            return True
        since = (
            m for m in list_memos(self.settings, standing.buyer) if m.store == standing.store and m.run > standing.run
        )
        return any(memo.week_ending < self.friday for memo in since)

    def pass_over(self, issues: Sequence[MemoRecord]) -> None:
        """Note a run that agreed with the memo, or a late PREPARE from between two WAITs would replace it."""
        if self._is_newest(issues):
            runs = [run for run in self._passed() if run.store != self.event.store]
            runs.append(_Run(store=self.event.store, run=self.event.run, as_of=self.state.as_of))
            write_whole(self._passed_file, TypeAdapter(list[_Run]).dump_json(runs))

    def write(self, narration: Narration | None, replaces: MemoRecord | None) -> MemoRecord:
        """The files appear together, by one rename of their folder."""
        weeks, policy = self.event.weeks, self.event.policy
        memo = compose(self.state, weeks, policy, narration=narration, replaces=replaces)
        issue = next(n for n in count(replaces.issue + 1 if replaces else 1) if not self._place(n).exists())
        place = self._place(issue)
        record = MemoRecord(
            **self.event.model_dump(include={"store", "run", "sample"}),
            buyer=self.state.buyer.id,
            week_ending=self.friday,
            issue=issue,
            action=need(memo.action),
            as_of=self.state.as_of,
            profile_hash=numbers_hash(self.state.buyer.profile),
            policy_hash=self.state.policy_hash,
            changes=tuple(item.text for item in what_changed(self.state, weeks, policy).items),
            paths={kind: f"{self.folder.name}/{place.name}/memo.{kind}" for kind in FORMATS},
        )
        draft = self.folder / ".draft"
        shutil.rmtree(draft, ignore_errors=True)  # left by a writer that was killed
        draft.mkdir()
        for kind in FORMATS:
            write_whole(draft / f"memo.{kind}", render(memo, kind))
        write_whole(draft / RECORD, record.model_dump_json(indent=2, exclude={"replaced"}).encode())
        draft.rename(place)
        sync_folder(self.folder)
        with suppress(PermissionError):
            self.settings.memos.touch()  # open pages watch this one folder, however many buyers there are
        return record

    def _place(self, issue: int) -> Path:
        return self.folder / (f"{self.friday}" if issue == 1 else f"{self.friday}.{issue}")

    def _is_newest(self, issues: Sequence[MemoRecord]) -> bool:
        """Runs are numbered within a store. Across stores only their dates compare."""
        others: list[MemoRecord | _Run] = [*issues, *self._passed()]
        event, day = self.event, self.state.as_of
        return all(event.run > other.run if other.store == event.store else day >= other.as_of for other in others)

    def _passed(self) -> list[_Run]:
        try:
            return TypeAdapter(list[_Run]).validate_json(self._passed_file.read_bytes())
        except (FileNotFoundError, ValidationError):
            return []
