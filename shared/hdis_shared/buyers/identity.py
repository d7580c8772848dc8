"""Who a profile is about, whatever its file is called.

A buyer's id is the key of all their history. It starts as the file's name, is noted in the file as a comment so that
it survives a rename, and is never given to anyone else. A register beside the folder lists every id given so far.
Of a buyer who was removed it keeps only a hash, so that nothing more is stored under their id.
"""

import json
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import digest

Register = dict[str, str | None]  # an id: its file's name when last seen, or None once that has gone
_REMOVED = "removed/"  # no file's name holds a slash
_REGISTER = TypeAdapter(Register)
_MARK = re.compile(r'^# buyer id: (".{1,1500}?")  ', re.MULTILINE)


def new_name() -> str:
    """For the file of a buyer whom nobody has given an id. Ids are public, so it says nothing."""
    return f"buyer-{secrets.token_hex(4)}"


def tombstone(buyer_id: str) -> str:
    """A removed buyer's key in the register. Their id stays beside it until all that was theirs has gone."""
    return _REMOVED + digest(buyer_id.encode(errors="replace"))[:32]


def is_tombstone(key: str) -> bool:
    return key.startswith(_REMOVED)


def being_removed(register: Register) -> set[str]:
    """The ids of removals that have begun and not ended."""
    return {key for key in register if tombstone(key) in register} if any(map(is_tombstone, register)) else set()


def is_removed(folder: Path, buyer_id: str) -> bool:
    """Ask while holding the lock of the store to be written. A removal leaves its tombstone, then takes that lock."""
    return tombstone(buyer_id) in read_register(folder)


def mark(buyer_id: str) -> str:
    return f"# buyer id: {json.dumps(buyer_id)}  (keeps your history if the file is renamed; delete it from a copy)"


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

    marks = {
        name: None if each and each not in register and tombstone(each) in register else each
        for name, each in marks.items()
    }
    # A copy carries the original's mark. Once it has an id of its own it keeps that, though the original has gone.
    marked = set(marks.values())
    for buyer_id, last_name in register.items():
        if (
            last_name is not None and last_name in marks and buyer_id not in marked
        ):  # so does a file that was written over
            give(last_name, buyer_id)
    # Of two files with one mark, the original is the one that has kept its name.
    for name in sorted(marks, key=lambda name: register.get(marks[name] or "", marks[name]) != name):
        give(name, marks[name])
    newcomers = [name for name in marks if name not in ids]
    used = {buyer_id.casefold() for buyer_id in chain(register, taken)}  # memo folders may ignore case

    def is_free(buyer_id: str) -> bool:
        return buyer_id.casefold() not in used and tombstone(buyer_id) not in register

    for name in newcomers:
        give(name, name if is_free(name) else None)
    used.update(buyer_id.casefold() for buyer_id in taken)
    for name in (name for name in newcomers if name not in ids):
        give(name, next(filter(is_free, (f"{name}-{n}" for n in count(2)))))
    return ids
