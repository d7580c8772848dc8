"""The words by which listings give a kind of home, a status and an address."""

import re
from functools import lru_cache
from typing import NamedTuple

from hdis_shared.data.places import HomeType
from hdis_shared.property.sales import HomeClass
from hdis_shared.tables.grid import slug


class ListedKind(NamedTuple):
    segment: HomeClass | None = None
    home_type: HomeType | None = None


# Each is searched for in a cell's slug. Exports cut the words short, as in "Semi-Detac" and "Att/Row/Tw".
_NOT_VALUED = re.compile(
    r"(?<!condo_)co_?op|co_?own|leasehold|time_?share|plex|multi|vacant|^land$|^lot$|parking|locker|store(?!y)|office"
    r"|commercial|farm|rural|cottage|mobile|trailer|^other$"
)
_KINDS = {
    r"condo.*(?:town|twn|_th$)|(?:town|twn|det).*condo|stacked": ListedKind("townhouse", "condo_townhouse"),
    r"(?:^|_)row|free.*(?:town|twn)|(?:town|twn).*free": ListedKind("townhouse", "row"),
    r"town|twn": ListedKind("townhouse"),
    r"condo|apart|(?:^|_)apt|loft": ListedKind("condo", "condo"),
    r"semi": ListedKind("freehold", "semi"),
    r"detac|^det$": ListedKind("freehold", "detached"),
    r"house|freehold|single|link|bungalow": ListedKind("freehold"),
    r"^(?:for_)?sale$|residential|^all$": ListedKind(),
}
_LEASE = re.compile(r"(?:^|_)(?:(?:sub)?leased?|lsd|rent(?:al|ed)?)(?:_|$)|^l$")
_UNSOLD = re.compile(
    r"active|^available|expired|terminated|suspended|withdrawn|cancel|fell_through|condition|for_sale|price_change"
    r"|exten|unsold|not_sold|delisted|coming|^(?:a|new|pc|sc|sce|ext|ter|exp|sus|dft)$"
)
_SOLD = re.compile(r"(?:^|_)(?:sold|sld|closed|firm|past_sale)(?:_|$)")

_ABBREVIATIONS = {"street": "st", "avenue": "ave", "av": "ave", "road": "rd", "drive": "dr", "boulevard": "blvd"}
_ABBREVIATIONS |= {"crescent": "cres", "court": "crt", "ct": "crt", "place": "pl", "trail": "tr", "trl": "tr"}
_ABBREVIATIONS |= {"terrace": "terr", "circle": "circ", "cir": "circ", "lane": "ln", "parkway": "pkwy", "square": "sq"}
_ABBREVIATIONS |= {"east": "e", "west": "w", "north": "n", "south": "s"}
_UNIT = re.compile(
    r"(?:\b(?:unit|suite|apt|ste)\b\.?\s*#?|#)\s*(\w+)|^(\w+)\s*[-\u2010-\u2015]\s*(?=\d+[a-z]?\s)|\b((?:ph|th)\s?\d+)\b"
)
_STREET = re.compile(r"\W*(\d+[a-z]?)\b[\s,]*([^,]*?)(?<!hwy)(?<!highway)(?:\s+(\d+[a-z]?))?\s*(?:,|$)")


class Address(NamedTuple):
    number: str = ""
    street: str = ""
    unit: str = ""


def is_lease(text: str) -> bool:
    return bool(_LEASE.search(slug(text)))


def is_valued(kind: str) -> bool:
    """A co-op, a shop or a plot of land sells at prices of its own."""
    return not _NOT_VALUED.search(slug(kind))


def kind_named(text: str) -> ListedKind | None:
    return next((kind for words, kind in _KINDS.items() if re.search(words, slug(text))), None)


def means_sold(status: str) -> bool | None:
    """None for a status that we do not know."""
    return False if _UNSOLD.search(slug(status)) else True if _SOLD.search(slug(status)) else None


@lru_cache(65_536)
def address_parts(address: str) -> Address:
    """The same for "Unit 5, 12 Main Street", "5-12 Main St" and "12 Main St #5, Toronto"."""
    text = address.casefold()
    unit = "".join(filter(None, found.groups())) if (found := _UNIT.search(text)) else ""
    text = _UNIT.sub(" ", text)
    number, street, trailing = found.groups("") if (found := _STREET.match(text)) else ("", text.split(",")[0], "")
    words = (_ABBREVIATIONS.get(word, word) for word in re.findall(r"\w+", street))
    return Address(number, " ".join(words), (unit or trailing).replace(" ", ""))
