"""The one save: a form changes only the fields that its person changed, and never undoes another's edit unseen."""

from collections.abc import Mapping
from typing import NamedTuple

from hdis_shared.base.errors import FieldError
from hdis_shared.forms.reading import Fields, tidied


class Submission(NamedTuple):
    fields: Fields
    typed: Mapping[str, str]  # the boxes that were sent. One that was not is left alone
    seen: Mapping[str, str] | None = None  # what the form showed when it was opened; None from a script

    @property
    def changes(self) -> dict[str, str]:
        """As typed. An empty one removes its value."""
        return {key: text for key, text in self.typed.items() if self.seen is None or self._differs(key, self.seen)}

    def conflicts(self, now: Mapping[str, str]) -> dict[str, str]:
        """Fields that were changed both here and elsewhere, to different values. `now` is from `show_values`."""
        seen = now if self.seen is None else self.seen
        return {
            key: f"This was {f'changed to {now[key]}' if now.get(key) else 'cleared'} somewhere else while you were "
            "editing. Save again to use yours instead."
            for key in self.changes
            if now.get(key, "") != seen.get(key, "") and self._differs(key, now)
        }

    def onto(self, now: Mapping[str, str]) -> dict[str, str]:
        """The changes to make. Call it under the store's lock. After a conflict, show `now | changes` again."""
        if conflicts := self.conflicts(now):
            raise FieldError(conflicts)
        return self.changes

    def _differs(self, key: str, shown: Mapping[str, str]) -> bool:
        typed, other = self.typed[key], shown.get(key, "")
        return typed != other and tidied(self.fields.get(key), typed) != other
