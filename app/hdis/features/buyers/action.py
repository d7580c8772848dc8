"""Adding and removing buyers, and changing their numbers without losing anyone else's edit."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count

from hdis.home import Home
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.base.formats import counted
from hdis_shared.base.text import decode
from hdis_shared.base.toml_file import parse_toml, read_content
from hdis_shared.buyers.editing import with_changes
from hdis_shared.buyers.files import ProfileFile, buyer_path
from hdis_shared.buyers.identity import read_register
from hdis_shared.buyers.keys import KEYS, OF_THE_SALE
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.buyers.profile import Profile
from hdis_shared.buyers.saving import as_toml, keep_copy, save_profile
from hdis_shared.forms.merging import Submission
from hdis_shared.forms.reading import key_of, read_values, tidied
from hdis_shared.property.store import PropertyStore
from hdis_shared.stores.enrolling import changing_buyers

_SETTLED_BY = {"area": "place", "in_toronto": "place", "segment": "home_type"}


@dataclass(frozen=True)
class Numbers:
    """A profile's file as a form shows it, mistakes and unknown keys included."""

    content: bytes
    written: dict[str, object]
    unreadable: str | None = None  # why its lines could not be told apart; saving then starts a new file

    @property
    def typed(self) -> dict[str, str]:
        return {key: text for key, value in self.written.items() if (text := tidied(KEYS.get(key), value))}


def numbers_of(file: ProfileFile) -> Numbers:
    content = read_content(file.path) if file.path.exists() else as_toml(Profile()).encode()
    try:
        return Numbers(content, {key_of(key): value for key, value in parse_toml(content, file.path.name).items()})
    except UserError as error:
        return Numbers(content, {}, str(error))


def save_numbers(home: Home, buyer: str, sent: Submission) -> dict[str, str]:
    """Write what was changed, and nothing else. Gives the answers that went because another has replaced them."""
    with changing_buyers(home.settings):
        file = home.profile_file(buyer)
        now = numbers_of(file)
        changes = sent.changes
        replaced = _replaced(now, changes)
        changes |= dict.fromkeys(replaced, "")
        if mistakes := mistakes_in(now, changes) | sent.conflicts(now.typed):
            raise FieldError(mistakes)
        profile = parse_profile(_changed(now, changes))
        values = {key: KEYS[key].read(text) if text else None for key, text in changes.items()}
        content = with_changes(as_toml(Profile()) if now.unreadable else decode(now.content), values).encode()
        if not _reads_as(content, profile):
            raise UserError(f"{file.path.name} is laid out in a way that this page cannot edit. Change it by hand.")
        if now.unreadable:
            keep_copy(file.path)
        file.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file.path, content, private=not file.path.exists())
    return replaced


def add_buyer(home: Home, name: str) -> str:
    """Gives the new buyer's id."""
    name = read_values({"name": KEYS["name"].but(needed=True)}, {"name": name})["name"]
    with changing_buyers(home.settings):
        files = home.roster()
        if name.casefold() in {file.label.casefold() for file in files}:
            raise FieldError({"name": "Another buyer has that name. Add something that tells the two apart."})
        if not files[0].path.exists():  # a buyer with no numbers yet would otherwise make way for the new one
            save_profile(files[0].path, Profile())
        used = {each.casefold() for each in (*read_register(home.settings.buyers), *(file.name for file in files))}
        stem = "-".join(re.findall(r"[^\W_]+", name.lower()))[:40].rstrip("-") or "buyer"
        free = next(each for each in chain([stem], (f"{stem}-{n}" for n in count(2))) if each.casefold() not in used)
        save_profile(buyer_path(home.settings.buyers, free), Profile(name=name))
    return free


def remove_buyer(home: Home, buyer: str) -> str:
    """Gives the name under which the file is kept. Renaming it back restores the buyer, history and all."""
    with changing_buyers(home.settings):
        path = home.profile_file(buyer).path
        if not path.exists():
            raise UserError("This buyer has no numbers yet, so there is nothing to remove.")
        if held := PropertyStore(home.settings).properties(buyer):  # their deadlines would go on being sent
            raise UserError(f"This buyer still has {counted(len(held), 'home')} under Properties. Remove those first.")
        kept = keep_copy(path)
        path.unlink()
    return kept.name


def mistakes_in(now: Numbers, changes: Mapping[str, str]) -> dict[str, str]:
    try:
        parse_profile(_changed(now, changes))
    except FieldError as error:
        return error.by_field
    return {}


def _changed(now: Numbers, changes: Mapping[str, str]) -> dict[str, object]:
    return {key: value for key, value in (now.written | dict(changes)).items() if value != ""}


def _replaced(now: Numbers, changes: Mapping[str, str]) -> dict[str, str]:
    """Old answers that a new place or type of home contradicts, and the details of a home no longer to be sold."""
    keys = [key for key in mistakes_in(now, changes) if changes.get(_SETTLED_BY.get(key, "")) and key not in changes]
    if changes.get("current_home_value") == "":
        keys += OF_THE_SALE
    held = now.typed | {key: text for key, text in changes.items() if text}
    return {key: held[key] for key in keys if key in held}


def _reads_as(content: bytes, profile: Profile) -> bool:
    with suppress(UserError):
        return parse_profile(parse_toml(content, "the profile")) == profile
    return False
