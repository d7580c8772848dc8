"""Who a profile is about, whatever its file is called.

A buyer's id is the key of all their history. It starts as the file's name, is noted in the file as a comment so that
it survives a rename, and is never given to anyone else. A register beside the folder lists every id given so far.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from hdis_shared.base.errors import UserError

Register = dict[str, str | None]  # an id: its file's name when last seen, or None once that has gone
_REGISTER = TypeAdapter(Register)
_MARK = re.compile(r'^# buyer id: (".{1,1500}?")  ', re.MULTILINE)


def mark(buyer_id: str) -> str:
    return f"# buyer id: {json.dumps(buyer_id)}  (this line keeps your history if the file is renamed)"


def marked_id(text: str) -> str | None:
    with suppress(ValueError):
        if (found := _MARK.search(text)) and (buyer_id := str(json.loads(found[1]))).encode():
            return buyer_id
    return None


def with_mark(text: str, buyer_id: str) -> str:
    lines = [line for line in text.splitlines(keepends=True) if not _MARK.match(line)]
    end = "\r\n" if "\r\n" in text else "\n"
    return f"{''.join(lines).rstrip()}{end * 2}{mark(buyer_id)}{end}".lstrip("\r\n")


def register_path(folder: Path) -> Path:
    return folder.with_name("buyer-ids.json")


def read_register(folder: Path) -> Register:
    path = register_path(folder)
    try:
        return _REGISTER.validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValidationError) as error:
        raise UserError(f"{path} cannot be read. Restore it from a backup, or remove it to have it rebuilt.") from error


def assign(marks: Mapping[str, str | None], register: Register) -> dict[str, str]:
    """Each file's id, from the id that is marked in it, by file name."""
    ids: dict[str, str] = {}
    taken: set[str] = set()

    def give(name: str, buyer_id: str | None) -> None:
        if buyer_id and name not in ids and buyer_id not in taken:
            ids[name] = buyer_id
            taken.add(buyer_id)

    # A copy carries the original's mark. The original is the file that has kept its name.
    for name in sorted(marks, key=lambda name: register.get(marks[name] or "", marks[name]) != name):
        give(name, marks[name])
    # A file that was written over has lost its mark, and is still the same person's.
    for buyer_id, last_name in register.items():
        if last_name is not None and last_name in marks:
            give(last_name, buyer_id)
    newcomers = [name for name in marks if name not in ids]
    used = {buyer_id.casefold() for buyer_id in chain(register, taken)}  # memo folders may ignore case
    for name in newcomers:
        give(name, name if name.casefold() not in used else None)
    used.update(buyer_id.casefold() for buyer_id in taken)
    for name in (name for name in newcomers if name not in ids):
        give(name, next(each for each in (f"{name}-{n}" for n in count(2)) if each.casefold() not in used))
    return ids
