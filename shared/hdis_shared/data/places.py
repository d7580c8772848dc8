"""The places and home types that Market Watch reports on, and what people call them."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from importlib.resources import files
from typing import Literal, NamedTuple, get_args

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable
from hdis_shared.data.series import AREAS, Area, Segment

HomeType = Literal["detached", "semi", "row", "condo_townhouse", "condo", "all"]
HOME_TYPES: tuple[HomeType, ...] = get_args(HomeType)
HOME_TYPE_LABELS: dict[HomeType, str] = {
    "detached": "detached houses",
    "semi": "semi-detached houses",
    "row": "freehold townhouses",
    "condo_townhouse": "condo townhouses",
    "condo": "condo apartments",
    "all": "all homes",
}
SEGMENT_OF: dict[HomeType, Segment] = {
    "detached": "freehold",
    "semi": "freehold",
    "row": "townhouse",
    "condo_townhouse": "townhouse",
    "condo": "condo",
    "all": "all",
}
_HOME_TYPE_NAMES: dict[HomeType, tuple[str, ...]] = {
    "detached": ("detached house", "detached home", "single detached", "fully detached"),
    "semi": ("semi-detached", "semi-detached house", "semi-detached home"),
    "row": ("row house", "row townhouse", "att/row/townhouse", "att/row/twnhouse", "freehold townhouse"),
    "condo_townhouse": ("condo town", "condo townhome", "condominium townhouse", "stacked townhouse"),
    "condo": ("condo apartment", "condo apt", "apartment", "condominium", "condominium apartment"),
    "all": ("all home types", "all types", "any", "composite"),
}
_SEVERAL_TYPES = {"townhouse": "townhouse", "townhome": "townhouse", "house": "freehold", "freehold": "freehold"}
_SHOWN = 40  # characters of what was typed


class Place(NamedTuple):
    id: str  # as a profile and the store write it: "c01", "richmond_hill"
    name: str
    parent: str | None = None
    spellings: tuple[str, ...] = ()
    holds: tuple[str, ...] = ()  # neighbourhoods and towns, the best known first
    districts: tuple[str, ...] = ()  # of a borough, whose figures are added up from theirs

    @property
    def lineage(self) -> tuple["Place", ...]:
        """Itself, then each place that it lies in, out to the GTA."""
        return (self, *PLACES[self.parent].lineage) if self.parent else (self,)

    @property
    def area(self) -> Area:
        """The level at which the call is made."""
        return next(area for place in self.lineage for area in AREAS if area == place.id)

    @property
    def in_toronto(self) -> bool:
        """Whether the City's land transfer tax applies."""
        return self.area == "toronto"

    @property
    def region(self) -> "Place | None":
        """What it is compared with: its region or county, or the City of Toronto. For one of those, the GTA."""
        wider = self.lineage[1:]
        return wider[-2] if len(wider) > 1 else next(iter(wider), None)

    @property
    def children(self) -> list["Place"]:
        return [place for place in PLACES.values() if place.parent == self.id]

    def covers(self, other: "Place") -> bool:
        return self in other.lineage or other.id in self.districts

    @property
    def label(self) -> str:
        """For a list. Nobody knows a district by its number alone."""
        return f"{self.name} ({self.holds[0]})" if self.in_toronto and self.holds else self.name

    @property
    def phrase(self) -> str:
        """For a sentence, after "in"."""
        return f"the {self.name}" if self.id in {"gta", "toronto"} else self.label


class Locality(NamedTuple):
    """Where one home is: a place, a part of one, or a borough that spans several."""

    place: Place  # the smallest that holds it
    community: str | None = None

    @property
    def label(self) -> str:
        """`find_locality` reads it back as the same."""
        if not self.community:
            return self.place.label
        return self.community if locality_named(self.community) == self else f"{self.community}, {self.place.name}"

    @property
    def leaves(self) -> frozenset[str]:
        """The districts or municipalities that it may lie in."""
        inside = frozenset(p.id for p in PLACES.values() if self.place in p.lineage and not p.children)
        name = self.community or ""
        if _key(name) in _SPANNING:
            return inside & frozenset(_SPANNING[_key(name)]) or inside
        named = locality_named(name)
        return (named and inside & Locality(named.place).leaves) or inside

    @property
    def neighbourhood(self) -> str | None:
        """The community, unless it is larger than a district."""
        return None if _key(self.community or "") in _SPANNING else self.community


def _key(text: str) -> str:
    """A name without its case, accents, spacing, punctuation or title. C1 is C01."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    plain = re.sub(
        r"^\s*(?:the\s+)?(?:(?:city|town|township|region|municipality) of\s+)?|,\s*on(?:tario)?\s*$", "", plain
    )
    return re.sub(r"^(?:toronto)?([wce])[0o]?(\d)$", r"\g<1>0\2", re.sub("[^a-z0-9]", "", plain))


_DATA = tomllib.loads(files(__package__).joinpath("places.toml").read_text(encoding="utf-8"))
PLACES: dict[str, Place] = {
    id: Place(id, row["name"], row.get("parent"), tuple(row.get("spellings", ())), tuple(row.get("holds", ())))
    for id, row in _DATA["places"].items()
}
_BOROUGHS = {
    _key(name): Place(name.lower().replace(" ", "_"), name, "toronto", districts=tuple(_DATA["spanning"][name]))
    for name in _DATA["boroughs"]
}
ANYWHERE = PLACES | {borough.id: borough for borough in _BOROUGHS.values()}  # where a buyer may be looking
_WHOLE = {_key(name): place for place in PLACES.values() for name in (place.id, place.name, *place.spellings)}
_PARTS = {_key(name): place for place in PLACES.values() for name in (place.label, *place.holds)}
_SPANNING: dict[str, list[str]] = {_key(name): ids for name, ids in _DATA["spanning"].items()}
_TYPES = {
    _key(name): kind
    for kind in HOME_TYPES
    for single in (kind, HOME_TYPE_LABELS[kind], *_HOME_TYPE_NAMES[kind])
    for name in (single, f"{single}s")
}


def place_named(text: str) -> Place | None:
    """The place that goes by this very name. A neighbourhood's figures are not its district's, so it gives None."""
    return _WHOLE.get(_key(text))


def find_place(text: str) -> Place:
    """Where a buyer means: "C01", "mississauga" or "Leaside". The UserError for a slip suggests the nearest."""
    key = _key(text[:200])
    if place := _WHOLE.get(key) or _PARTS.get(key):
        return place
    typed = printable(text.strip()[:_SHOWN])
    if key in _SPANNING:
        choices = ", ".join(PLACES[id].label for id in _SPANNING[key])
        raise UserError(f"'{typed}' spans several places that are reported apart. Choose one of: {choices}.")
    names = [name for place in PLACES.values() for name in (_short(place), *place.holds)] + list(_DATA["spanning"])
    hint = _suggestion(key, {_key(name): name for name in names})
    raise UserError(
        f"'{typed}' is not a place that Market Watch reports on. "
        + (hint or "Name a municipality or a Toronto district, such as Mississauga, C01 or Leaside.")
    )


def find_anywhere(text: str) -> Place:
    """As `find_place`, or a borough."""
    return _BOROUGHS.get(_key(text[:200])) or find_place(text)


def locality_named(text: str) -> Locality | None:
    """As a listing names it: "Toronto C01", "Leaside", "Etobicoke", "Niagara C1" or "Fletcher's Meadow, Brampton"."""
    name = " ".join(printable(text[:100]).split())
    key = _key(name)
    if place := _WHOLE.get(key):
        return Locality(place)
    if place := _PARTS.get(key):
        return Locality(place, next((part for part in place.holds if _key(part) == key), None))
    if key in _SPANNING:
        members = [PLACES[id] for id in _SPANNING[key]]
        around = next(place for place in members[0].lineage if all(place in each.lineage for each in members))
        return Locality(around, next(known for known in _DATA["spanning"] if _key(known) == key))
    name = re.sub(r"^([^(]+) \((.+)\)$", r"\2, \1", name)  # Mississauga (Erin Mills)
    community, _, rest = re.sub(r"(?i),\s*on(?:tario)?$", "", name).rpartition(",")
    if community.strip() and (wider := locality_named(rest)):
        known = locality_named(community)
        return known if known and known.leaves <= wider.leaves else Locality(wider.place, community.strip())
    district = _WHOLE.get(_key(name.rpartition(" ")[2])) if re.search(r"(?i) [wce]\d\d?$", name) else None
    return Locality(district, name) if district else None


def find_locality(text: str) -> Locality:
    """The UserError for a slip suggests the nearest."""
    return locality_named(text) or Locality(find_place(text))


def home_type_named(text: str) -> HomeType | None:
    return _TYPES.get(_key(text))


def find_home_type(text: str) -> HomeType:
    """The UserError for a slip suggests the nearest."""
    if kind := home_type_named(text[:200]):
        return kind
    key, typed = _key(text[:200]), printable(text.strip()[:_SHOWN])
    if segment := _SEVERAL_TYPES.get(key.removesuffix("s")):
        choices = " or ".join(f"'{kind}' ({HOME_TYPE_LABELS[kind]})" for kind in types_of(segment))
        raise UserError(f"'{typed}' covers two home types. Choose {choices}.")
    hint = _suggestion(key, _TYPES)
    raise UserError(f"'{typed}' is not a home type. {hint or 'Choose one of: ' + ', '.join(HOME_TYPES) + '.'}")


def types_of(segment: str) -> tuple[HomeType, ...]:
    return tuple(kind for kind in HOME_TYPES if SEGMENT_OF[kind] == segment)


def _short(place: Place) -> str:
    return place.id.upper() if re.fullmatch(r"[wce]\d\d", place.id) else place.name


def _suggestion(key: str, names: Mapping[str, str]) -> str | None:
    close = get_close_matches(key, names, n=1, cutoff=0.66)
    return f"Did you mean '{names[close[0]]}'?" if close else None
