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
from hdis_shared.base.text import decode, printable
from hdis_shared.base.toml_file import parse_toml
from hdis_shared.buyers.editing import key_of, with_changes
from hdis_shared.buyers.files import ProfileFile, buyer_path, read_content
from hdis_shared.buyers.identity import read_register
from hdis_shared.buyers.keys import KEYS
from hdis_shared.buyers.parsing import is_share, parse_profile, parse_value
from hdis_shared.buyers.profile import Profile
from hdis_shared.buyers.saving import as_toml, keep_copy, save_profile
from hdis_shared.data.places import PLACES
from hdis_shared.property.store import PropertyStore
from hdis_shared.stores.enrolling import changing_buyers

LONGEST_NAME = 80


@dataclass(frozen=True)
class Numbers:
    """A profile's file as a form shows it, mistakes and unknown keys included."""

    content: bytes
    written: dict[str, object]
    unreadable: str | None = None  # why its lines could not be told apart; saving then starts a new file

    @property
    def typed(self) -> dict[str, str]:
        return {key: text for key, value in self.written.items() if (text := _as_typed(key, value))}


def numbers_of(file: ProfileFile) -> Numbers:
    content = read_content(file.path) if file.path.exists() else as_toml(Profile()).encode()
    try:
        return Numbers(content, {key_of(key): value for key, value in parse_toml(content, file.path.name).items()})
    except UserError as error:
        return Numbers(content, {}, str(error))


def save_numbers(home: Home, buyer: str, changes: Mapping[str, str], seen: Mapping[str, str]) -> None:
    """Write `changes` alone. `seen` is what the form showed, so that an edit made since is not overwritten."""
    with changing_buyers(home.settings):
        file = home.profile_file(buyer)
        now = numbers_of(file)
        profile = _checked(now, changes, seen)
        values = {key: _to_write(key, text, profile) for key, text in changes.items()}
        content = with_changes(as_toml(Profile()) if now.unreadable else decode(now.content), values).encode()
        if not _reads_as(content, profile):
            raise UserError(f"{file.path.name} is laid out in a way that this page cannot edit. Change it by hand.")
        if now.unreadable:
            keep_copy(file.path)
        file.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file.path, content, private=not file.path.exists())


def add_buyer(home: Home, name: str) -> str:
    """Gives the new buyer's id."""
    name = " ".join(printable(name).split())
    with changing_buyers(home.settings):
        files = home.roster()
        if problem := _name_problem(name):
            raise FieldError({"name": problem})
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


def _checked(now: Numbers, changes: Mapping[str, str], seen: Mapping[str, str]) -> Profile:
    shown, mistakes = now.typed, {}
    for key, text in changes.items():
        if (theirs := shown.get(key, "")) not in (seen.get(key, ""), text):
            what = f"changed to {theirs}" if theirs else "cleared"
            mistakes[key] = f"This was {what} somewhere else while you were editing. Save again to use yours instead."
    if changes.get("name") and (problem := _name_problem(changes["name"])):
        mistakes["name"] = problem
    try:
        profile = parse_profile({key: value for key, value in (now.written | dict(changes)).items() if value != ""})
    except FieldError as error:
        raise FieldError(error.by_field | mistakes) from error
    if mistakes:
        raise FieldError(mistakes)
    return profile


def _name_problem(name: str) -> str | None:
    if not name:
        return "Type a name."
    return f"A name can have up to {LONGEST_NAME} characters. Shorten it." if len(name) > LONGEST_NAME else None


def _reads_as(content: bytes, profile: Profile) -> bool:
    with suppress(UserError):
        return parse_profile(parse_toml(content, "the profile")) == profile
    return False


def _to_write(key: str, text: str, profile: Profile) -> object:
    """A down payment given as a share stays one, so that it follows the price."""
    if not text:
        return None
    return text if key == "down_payment" and is_share(text) else getattr(profile, key)


def _as_typed(key: str, written: object) -> str:
    try:
        value = parse_value(key, written)
    except UserError:
        return " ".join(printable(str(written)).split())[:200]
    if value is None:
        return ""
    match KEYS[key].kind:
        case "dollars":
            return f"${value:,.2f}".removesuffix(".00")
        case "percent":
            return f"{value:.10g}%"
        case "share":
            return f"{value * 100:.10g}%"
        case "number":
            return f"{value:.10g}"
        case "yes_or_no":
            return "yes" if value else "no"
        case "place":
            return PLACES[value].label
    return printable(value).strip()
