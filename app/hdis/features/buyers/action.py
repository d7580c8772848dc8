"""Adding buyers, and changing their numbers without losing anyone else's edit."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from hdis.features.buyers.holdings import MADE_UNASKED, holdings
from hdis.home import Home
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.base.text import decode
from hdis_shared.base.toml_file import parse_toml, read_content
from hdis_shared.buyers.editing import with_changes
from hdis_shared.buyers.files import ProfileFile, buyer_path
from hdis_shared.buyers.identity import new_name
from hdis_shared.buyers.keys import KEYS, OF_THE_SALE
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.buyers.profile import Profile
from hdis_shared.buyers.saving import as_toml, keep_copy, save_profile
from hdis_shared.forms.merging import Submission
from hdis_shared.forms.reading import key_of, read_values, tidied
from hdis_shared.stores.enrolling import changing_buyers

NAME_TAKEN = "Another buyer has that name. Add something that tells the two apart."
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
        refuse_namesake(home, tidied(KEYS["name"], changes.get("name", "")), file)
        content = edited(now, changes, file.path.name)
        if now.unreadable:
            keep_copy(file.path)
        file.path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file.path, content, private=not file.path.exists())
    return replaced


def edited(now: Numbers, changes: Mapping[str, str], file_name: str) -> bytes:
    """The file with these changes and its comments. An empty change removes a key."""
    profile = parse_profile(_changed(now, changes))
    values = {key: KEYS[key].read(text) if text else None for key, text in changes.items()}
    content = with_changes(as_toml(Profile()) if now.unreadable else decode(now.content), values).encode()
    if not _reads_as(content, profile):
        raise UserError(f"{file_name} is laid out in a way that cannot be edited from here. Change it by hand.")
    return content


def refuse_namesake(home: Home, name: str, own: ProfileFile | None = None) -> None:
    """An invited buyer's home has only them in it, so this never tells them of anyone else."""
    if name and name.casefold() in {
        file.label.casefold() for file in home.roster() if not own or file.path != own.path
    }:
        raise FieldError({"name": NAME_TAKEN})


def add_buyer(home: Home, name: str) -> str:
    """Gives the new buyer's id."""
    name = read_values({"name": KEYS["name"].but(needed=True)}, {"name": name})["name"]
    with changing_buyers(home.settings):
        refuse_namesake(home, name)
        keep_first_buyer(home)
        save_profile(path := buyer_path(home.settings.buyers, new_name()), Profile(name=name))
    return path.stem


def keep_first_buyer(home: Home, *, unless_unused: bool = False) -> None:
    """A buyer with no numbers yet would make way for a new one, who would take over what they had saved."""
    if (first := home.roster()[0]).path.exists():
        return
    held = {noun for each in holdings(home.settings, first.id) for noun, count in each.counts().items() if count}
    if not unless_unused or held - MADE_UNASKED:
        save_profile(first.path, Profile())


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
