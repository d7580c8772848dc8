"""One sheet of sales: which column is which, what has to be asked, and each row as a sale."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from statistics import median
from typing import Any

from hdis_services.journey.models.reading import ColumnRead, Corrections, Omission, SheetQuestion
from hdis_services.journey.value import cells, columns, headings, listing_words
from hdis_services.journey.value.headings import Claim
from hdis_services.journey.words import reading as words
from hdis_shared.data.places import locality_named
from hdis_shared.property.sales import Sale
from hdis_shared.tables.grid import HEADER_WITHIN, CellValue, Row
from hdis_shared.tables.numbers import decimal_mark, is_missing
from hdis_shared.tables.sheets import Sheet

LEAST_PRICE = 20_000  # anything less is a month's rent
_NEEDED = ("date", "price")
_MOST_QUESTIONS = 12  # about statuses
_SAMPLED = 50  # rows that tell what a column holds
_SUMMARY = re.compile(r"(?:sub|grand )?totals?\b|(?:sum|average|avg|mean|median|min|max|count|source|notes?)\b", re.I)
_DIGIT = re.compile(r"\d")
_STREET_PARTS = ("street_number", "street", "street_type", "street_direction")
_OLD_BOROUGHS = ("york", "east york")  # as a listing's city, neither the region nor the one district
_locality = lru_cache(4096)(locality_named)


class _Unread(str):
    """In place of a cell's value, why it could not be read."""


class SalesSheet:
    """Each distinct cell is read once."""

    def __init__(self, sheet: Sheet, said: Corrections) -> None:
        self.name, self.said = sheet.name, said
        self.questions: list[SheetQuestion] = []
        self.left_out: list[Omission] = []
        start = _header_at(sheet.rows[:HEADER_WITHIN], said)
        self.header = sheet.rows[start].cells if sheet.rows else []
        self.headings = _told_apart(self.header)
        self.rows = [row for row in sheet.rows[start + 1 :] if self._is_data(row)]
        self.at = self._positions()
        numbers = {name: self._column(at) for name, at in self.at.items() if name in columns.NUMBERS}
        mark = decimal_mark(cell for column in numbers.values() for cell in column)
        mark = mark or ("." if sheet.comma_separated else None)
        readers: dict[str, Callable[[CellValue], object]] = dict.fromkeys(self.at, columns.text_or_none)
        for name, column in numbers.items():
            readers[name] = columns.number_reader(name, self.headings[self.at[name]], column, mark)
        readers |= {"date": self._date_reader(), "home_type": _kind, "status": self._status_reader()}
        self.readers = {name: cache(partial(_attempt, readers[name])) for name in self.at}

    def columns(self) -> Iterator[ColumnRead]:
        meanings = {at: name for name, at in self.at.items()}
        for at, heading in enumerate(self.headings):
            example = next((cell for row in self.rows for cell in row.cells[at : at + 1] if not is_missing(cell)), "")
            if example != "" or self.header[at] != "":
                yield ColumnRead(heading=heading, meaning=meanings.get(at), example=columns.text(example)[:40])

    def sales(self) -> Iterator[tuple[int, Sale]]:
        """With their rows' numbers. It adds to `left_out` as it goes."""
        if any(question.about != "status" for question in self.questions):
            return
        for row in self.rows:
            padded = row.cells + [""] * (len(self.header) - len(row.cells))
            values: dict[str, Any] = {name: self.readers[name](padded[at]) for name, at in self.at.items()}
            if any(padded[len(self.header) :]):
                self._omit(row, None, "", words.TOO_WIDE)
            elif fault := _fault(values):
                self._omit(row, None, padded[self.at[fault[0]]], fault[1])
            else:
                for name in [name for name, value in values.items() if type(value) is _Unread]:
                    self._omit(row, self.headings[self.at[name]], padded[self.at[name]], f"it {values.pop(name)}")
                yield row.number, _assembled(values)

    def _omit(self, row: Row, heading: str | None, cell: CellValue, why: str) -> None:
        shown = columns.text(cell)[:40]
        self.left_out.append(Omission(sheet=self.name, row=row.number, heading=heading, cell=shown, why=why))

    def _column(self, at: int | None) -> set[CellValue]:
        return set() if at is None else {row.cells[at] for row in self.rows if at < len(row.cells)}

    def _is_data(self, row: Row) -> bool:
        """Not a repeated header, a note, a total, a rule or a row of units."""
        filled = [cell for cell in row.cells if cell != ""]
        if row.cells[: len(self.header)] == self.header or len(filled) < 2:
            return False
        if _SUMMARY.match(str(filled[0])) and not any(map(cells.is_day, filled)):
            return False
        return any(_DIGIT.search(str(cell)) for cell in filled)

    def _positions(self) -> dict[str, int]:
        """Of the best claim to each meaning. A column with nothing in it gives way to one that has something."""
        claims = headings.claims(self.headings, self.said.columns)
        for at, claim in claims.items():
            if claim.rank >= 0 and headings.key(self.headings[at]) in {"sold", "listed"} and not self._usual_price(at):
                dated = headings.key(self.headings[at]) == "sold" and any(map(cells.is_day, self._sample(at)))
                claims[at] = Claim("date" if dated else "", len(claims) + 100)
        empty = {at for at in claims if all(is_missing(cell) for row in self.rows for cell in row.cells[at : at + 1])}
        found: dict[str, int] = {}
        for at in sorted(claims, key=lambda at: (claims[at].rank >= 0, at in empty, claims[at].rank)):
            found.setdefault(claims[at].meaning, at)
        found.pop("", None)
        for name, count in Counter(claim.meaning for claim in claims.values() if claim.rank < 0).items():
            if count > 1:
                twice = [self.headings[at] for at, claim in claims.items() if claim == (name, -1)]
                self._ask_which(name, twice)
        self.questions += [words.missing_column(name, self.headings) for name in _NEEDED if name not in found]
        if "price" in found and claims[found["price"]].rank >= 0:
            if rivals := self._rival_prices(found["price"], claims):
                self._ask_which("price", [self.headings[at] for at in sorted([found.pop("price"), *rivals])])
            elif bare := [at for at, claim in claims.items() if claim == headings.BARE_PRICE and at != found["price"]]:
                found.setdefault("list_price", bare[0])  # beside "Sold For", "Price" is what was asked
        return found

    def _ask_which(self, name: str, choices: list[str]) -> None:
        self.questions.append(words.which_column(name, choices))

    def _rival_prices(self, chosen: int, claims: dict[int, Claim]) -> list[int]:
        """Other columns that could as well be the price: named like it or, beside a bare "Price", holding prices."""
        if claims[chosen] != headings.BARE_PRICE:
            named = [at for at, claim in claims.items() if claim.meaning == "price" and claim != headings.BARE_PRICE]
        else:
            said = set(map(headings.key, self.said.columns))
            unknown = [
                at for at, name in enumerate(self.headings) if at not in claims and headings.key(name) not in said
            ]
            named = [*unknown, *(at for at, claim in claims.items() if claim == headings.BARE_PRICE)]
        usual = self._usual_price(chosen)
        differing = (at for at in named if self._sample(at) != self._sample(chosen))
        return [at for at in differing if (other := self._usual_price(at)) and usual / 2 < other < usual * 2]

    def _sample(self, at: int) -> list[CellValue]:
        filled = (cell for row in self.rows for cell in row.cells[at : at + 1] if not is_missing(cell))
        return [cell for cell, _ in zip(filled, range(_SAMPLED), strict=False)]

    def _usual_price(self, at: int) -> float:
        """Zero if the column holds no prices."""
        read = [_attempt(cells.money, cell) for cell in self._sample(at) if not cells.is_day(cell)]
        return median([price for price in read if isinstance(price, float) and price >= LEAST_PRICE] or [0])

    def _date_reader(self) -> Callable[[CellValue], object]:
        column = sorted(self._column(self.at.get("date")), key=str)
        orders, doubtful = ([self.said.dates], "") if self.said.dates else cells.date_orders(column)
        if len(orders) > 1:
            self.questions.append(words.which_order(columns.text(doubtful), orders))
        return lambda cell: None if is_missing(cell) else cells.day(cell, orders[0])

    def _status_reader(self) -> Callable[[CellValue], object]:
        said = {headings.key(status): sold for status, sold in self.said.statuses.items()}

        def sold(cell: CellValue) -> bool | None:
            status = columns.text_or_none(cell)
            if status is None or listing_words.is_lease(status):
                return status is None
            return said.get(headings.key(status), listing_words.means_sold(status))

        unknown = sorted({columns.text(cell) for cell in self._column(self.at.get("status")) if sold(cell) is None})
        self.questions += map(words.unknown_status, unknown[:_MOST_QUESTIONS])
        return sold


def _header_at(rows: list[Row], said: Corrections) -> int:
    def known(number: int) -> tuple[int, int, bool]:
        meanings = {claim.meaning for claim in headings.claims(rows[number].cells, said.columns).values()}
        return len(meanings.intersection(_NEEDED)), len(meanings), sum(map(bool, rows[number].cells)) > 1

    return max(range(len(rows)), key=known, default=0)


def _told_apart(header: list[CellValue]) -> list[str]:
    """A buyer has to be able to name each column, even one whose heading is empty or used twice."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = columns.text(cell)[:80] or f"Column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _attempt(read: Callable[[CellValue], object], cell: CellValue) -> object:
    try:
        return read(cell)
    except ValueError as error:
        return _Unread(str(error).partition(". ")[0])


def _kind(cell: CellValue) -> listing_words.ListedKind | bool | None:
    """False for what is not a home for sale, of a kind that we value."""
    if (text := columns.text_or_none(cell)) is None:
        return None
    if listing_words.is_lease(text) or not listing_words.is_valued(text):
        return False
    if (kind := listing_words.kind_named(text)) is None:
        raise ValueError("is not a kind of home that we know")
    return kind


def _fault(values: dict[str, Any]) -> tuple[str, str] | None:
    """Why a row is not a sale, and the column that says so."""
    if (transaction := values.get("transaction")) and listing_words.is_lease(transaction):
        return "transaction", words.LEASE
    if not values.get("status", True):
        return "status", words.UNSOLD
    if values.get("home_type") is False:
        return "home_type", words.NOT_VALUED
    for name in _NEEDED:
        if values[name] is None or type(values[name]) is _Unread:
            return name, f"the {name} {values[name] or 'is missing'}"
    return ("price", words.too_cheap(LEAST_PRICE)) if values["price"] < LEAST_PRICE else None


def _assembled(values: dict[str, Any]) -> Sale:
    values["segment"], values["home_type"] = values.get("home_type") or (None, None)
    address = values.get("address") or ""
    if not address and values.get("street"):
        address = " ".join(filter(None, map(values.get, _STREET_PARTS)))
    elif address and values.get("street_number") and not address[0].isdigit():
        address = f"{values['street_number']} {address}"
    if address and values.get("unit") and not listing_words.address_parts(address).unit:
        street, comma, rest = address.partition(",")
        address = f"{street} #{values['unit'].lstrip('#')}{comma}{rest}"
    values["address"] = address or None
    if (values.get("place") or "").casefold() in _OLD_BOROUGHS:
        values["place"] = "Toronto"
    if (district := values.get("district")) and _locality(district):
        values["place"] = district
    elif district and not values.get("community"):
        values["community"] = district
    if values.get("dens") and values.get("bedrooms") is not None:
        values["bedrooms"] = values["bedrooms"] // 1 + 0.5
    if not values.get("lot_area") and values.get("frontage") and values.get("depth"):
        values["lot_area"] = values["frontage"] * values["depth"]
    if (built := values.get("year_built")) is not None:
        values["year_built"] = round(built if built > 1000 else values["date"].year - built)
    return Sale(**values)
