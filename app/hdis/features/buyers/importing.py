"""Adding and changing many buyers from a table. One mistake in it, and nothing is saved."""

import re
from collections.abc import Iterator
from pathlib import Path

from hdis.features.buyers.action import NAME_TAKEN, edited, keep_first_buyer, numbers_of
from hdis.features.buyers.table import ID, Entered, read_table
from hdis.home import Home
from hdis_shared.base.errors import FieldError, UserError, quoted
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.files import ProfileFile, buyer_path
from hdis_shared.buyers.identity import new_name
from hdis_shared.buyers.keys import KEYS
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.buyers.saving import as_toml, keep_copy
from hdis_shared.forms.reading import tidied
from hdis_shared.stores.enrolling import changing_buyers, save_together

MOST_PROBLEMS = 50  # that are spelled out
_SUM = re.compile(r"(grand |sub-?)?totals?:?|average", re.IGNORECASE)


class ImportedBuyers(Frozen):
    """Each buyer by their profile's name."""

    added: list[str]
    changed: list[str]
    unchanged: list[str]

    @property
    def summary(self) -> str:
        return f"{len(self.added):,} added, {len(self.changed):,} changed and {len(self.unchanged):,} unchanged."


def import_buyers(home: Home, content: bytes, name: str) -> ImportedBuyers:
    """A row is about the buyer with its id, or else with its name. An empty cell clears a value."""
    rows = read_table(content, name)
    with changing_buyers(home.settings):
        plan = _Plan(home)
        problems = [(row.number, problem) for row in rows for problem in plan.take(row)]
        if problems := sorted([*problems, *plan.namesakes()], key=lambda problem: problem[0]):
            lines = [f"{name}, row {number}: {problem}" for number, problem in problems[:MOST_PROBLEMS]]
            more = [f"There are {len(problems) - MOST_PROBLEMS:,} more."] if len(problems) > MOST_PROBLEMS else []
            raise UserError("\n".join([*lines, *more, "Nothing was imported. Correct the file, and import it again."]))
        if plan.result.added and not any(path.stem == "default" for path in plan.files):
            keep_first_buyer(home, unless_unused=True)
        for path in filter(Path.exists, plan.files):
            keep_copy(path)
        if plan.files:
            save_together(home.settings, {path.name: text for path, text in plan.files.items()})
    return plan.result


class _Plan:
    def __init__(self, home: Home) -> None:
        self.files: dict[Path, bytes] = {}
        self.result = ImportedBuyers(added=[], changed=[], unchanged=[])
        self._folder = home.settings.buyers
        present = [file for file in home.roster() if file.path.exists()]
        by_any_case = {file.name.casefold(): file for file in present}
        self._by_id = by_any_case | {file.id: file for file in present} | {file.name: file for file in present}
        self._labels = {
            file.name: numbers_of(file).typed.get("name", file.label) if file.error else file.label for file in present
        }
        self._by_label: dict[str, list[ProfileFile]] = {}
        for file in present:
            self._by_label.setdefault(self._labels[file.name].casefold(), []).append(file)
        self._rows: dict[str, int] = {}  # by profile's name
        self._named: dict[str, int] = {}  # those whose row gives them a name they did not have

    def take(self, row: Entered) -> list[str]:
        """What is wrong with the row."""
        try:
            self._take(row)
        except FieldError as error:
            return [f"{key}: {why}" for key, why in error.by_field.items()]
        except UserError as error:
            return [error.cause]
        return []

    def namesakes(self) -> Iterator[tuple[int, str]]:
        """Judged on the names as they would end up, so that two buyers can swap theirs."""
        taken = {label.casefold() for name, label in self._labels.items() if name not in self._named}
        for name, number in self._named.items():
            if (label := self._labels[name].casefold()) in taken:
                yield number, f"name: {NAME_TAKEN}"
            taken.add(label)

    def _take(self, row: Entered) -> None:
        if row.stray:
            raise UserError(f"{quoted(row.stray)} is under no heading. In CSV, put quotes round a value with a comma.")
        typed = {key: text for key, text in row.typed.items() if key != ID}
        chosen, label = row.typed.get(ID, ""), tidied(KEYS["name"], typed.get("name", ""))
        file = self._whose(chosen, label)
        path = file.path if file else buyer_path(self._folder, chosen or new_name())
        name = file.name if file else path.stem
        if (first := self._rows.setdefault(name if file else name.casefold(), row.number)) != row.number:
            raise UserError(f"It is about the same buyer as row {first}. Keep one of them.")
        if file is None:
            self.files[path] = as_toml(parse_profile(typed)).encode()
            self.result.added.append(name)
        else:
            now = numbers_of(file)
            shown = now.typed
            changes = {key: text for key, text in typed.items() if tidied(KEYS[key], text) != shown.get(key, "")}
            if changes:
                self.files[path] = edited(now, changes, path.name)
            (self.result.changed if changes else self.result.unchanged).append(name)
        if "name" in typed and (label or name).casefold() != self._labels.get(name, "").casefold():
            self._labels[name] = label or name
            self._named[name] = row.number

    def _whose(self, chosen: str, label: str) -> ProfileFile | None:
        if chosen:
            return self._by_id.get(chosen) or self._by_id.get(chosen.casefold())
        if not label:
            raise FieldError({"name": "Give each buyer a name, or an id."})
        if _SUM.fullmatch(label):
            raise UserError(f"{quoted(label)} looks like a sum of other rows. Delete this row.")
        if len(found := self._by_label.get(label.casefold(), [])) > 1:
            raise FieldError({"name": "Several buyers have that name. Give this one's id too."})
        return found[0] if found else None
