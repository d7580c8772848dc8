"""A schematic map: one tile for each municipality and Toronto district, roughly where it lies. North is up."""

from typing import NamedTuple

from hdis_shared.data.places import PLACES, Place

_REGION = """
    .                  essa           innisfil       georgina          brock        .        .
    adjala_tosorontio  new_tecumseth  bradford       east_gwillimbury  uxbridge     .        .
    orangeville        king           aurora         newmarket         stouffville  scugog   clarington
    caledon            vaughan        richmond_hill  markham           pickering    whitby   oshawa
    halton_hills       brampton       toronto        toronto           ajax         .        .
    milton             mississauga    .              .                 .            .        .
    burlington         oakville       .              .                 .            .        .
"""
_CITY = """
    w10  w05  c07  c14  c15  e05  e07  e11
    w09  w04  c06  c12  c13  e04  e09  e10
    w08  w03  c04  c10  c11  e03  e08  .
    w07  w02  c03  c09  e01  e02  e06  .
    w06  w01  c02  c08  .    .    .    .
    .    .    c01  .    .    .    .    .
"""
# A tile on a phone holds about eight letters a line. A bar is where a name may break.
_NAMES = {
    "adjala_tosorontio": "Adjala-Tos.",
    "burlington": "Bur|lington",
    "clarington": "Claring|ton",
    "east_gwillimbury": "East Gwill.",
    "mississauga": "Missis|sauga",
    "new_tecumseth": "New Tec.",
    "newmarket": "New|market",
    "orangeville": "Orange|ville",
    "stouffville": "Stouff|ville",
    "toronto": "Toronto",
}


class Tile(NamedTuple):
    place: Place | None  # None is an empty square
    wide: bool = False

    @property
    def name_parts(self) -> list[str]:
        if not self.place:
            return []
        return _NAMES.get(self.place.id, self.place.name.removeprefix("Toronto ")).split("|")


def _tiles(layout: str) -> list[Tile]:
    """Row by row. A name that is repeated is one wide tile."""
    tiles: list[Tile] = []
    for name in layout.split():
        place = None if name == "." else PLACES[name]
        if place and tiles and tiles[-1].place == place:
            tiles[-1] = Tile(place, wide=True)
        else:
            tiles.append(Tile(place))
    return tiles


REGION, CITY = _tiles(_REGION), _tiles(_CITY)
