"""One page of Market Watch: its title, its row for each place, and the checks that a row must pass."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from hdis_shared.data.place_months import COUNTS
from hdis_shared.data.places import PLACES, place_named
from hdis_shared.tables.grid import slug
from hdis_shared.tables.pdf import TextLine
from hdis_shared.tables.periods import MONTHS

# Headings are matched on their letters alone, since spacing and footnote marks change from issue to issue.
_TI = ".{0,2}"  # a font that joins "ti" into one glyph gives it back as anything, or nothing
_HEADINGS = {
    "sales": "(?:numberof|noof|of)?sales",
    "volume": "dollarvolume",
    "average": "(?:average|avg)price",
    "median": "med(?:ian)?price",
    "new_listings": f"newlis{_TI}ngs",
    "snlr": "snlr(?:trend)?",
    "active_listings": f"ac{_TI}velis{_TI}ngs",
    "inventory": "mo(?:nth)?s(?:of)?inv(?:entory)?(?:trend)?",
    "sale_to_list_pct": "(?:average|avg)?splp",
    "pdom": "(?:average|avg)?pdom",
    "days_on_market": "(?:average|avg)?l?dom",
}
_HEADING = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _HEADINGS.items()))
NEEDED_COLUMNS = {"sales", "volume", "average", "active_listings"}
_OTHER = "other"  # begins the name of a column whose heading we do not know
_WITHOUT_SALES = {"sales", "new_listings", "snlr", "active_listings", "inventory"}  # cells that are never blank
# The first match wins: "semi-detached" and "detached condo" both contain "detached".
_HOME_TYPES = {
    "all": "all(?:home|propert)",
    "semi_detached": "semi",
    "coownership_apartment": "coown",
    "coop_apartment": "coop",
    "detached_condo": "det(?:ached)?condo",
    "condo_townhouse": "condo(?:minium)?t",
    "condo_apartment": "condo(?:minium)?ap",
    "att_row_townhouse": "att(?:ached)?row|rowt|freeholdt",
    "link": "link",
    "detached": "detached",
}
_TOTAL = re.compile("(?:grand)?total")
_JOINED = re.compile("ti|it|tt|ff")  # letters that a font may join
_LISTINGS_SLACK = 0.001  # a stray listing of no type or place is no misreading, and refusing would leave a gap
_DATED = re.compile(rf"({'|'.join(MONTHS)})(20\d\d)")
_FIGURE = re.compile(r"\$?(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?%?")

RowFigures = dict[str, float]  # by column; a blank cell is absent


class Title(NamedTuple):
    home_type: str
    month: int | None  # None if it is missing or misspelt


class PageTable(NamedTuple):
    page: int
    rows: dict[str, RowFigures]  # by place


class Column(NamedTuple):
    name: str
    centre: float


def squeeze(text: str) -> str:
    return slug(text).replace("_", "")


def _unjoined(text: str) -> str:
    return _JOINED.sub("", squeeze(text))


_LOOSELY = {_unjoined(name): place for place in PLACES.values() for name in (place.name, *place.spellings)}


def title(lines: list[TextLine]) -> Title | None:
    """The home type and month named above the table. None for a year-to-date table, or any other page."""
    above = [squeeze("".join(word.text for word in line)) for line in takewhile(lambda x: not _row(x), lines)]
    if any("yeartodate" in text or "ytd" in text for text in above):
        return None
    for text in above:
        if name := next((name for name, pattern in _HOME_TYPES.items() if re.search(pattern, text)), None):
            dated = _DATED.search(text) or _DATED.search("".join(above))
            return Title(name, int(dated[2]) * 12 + MONTHS[dated[1]] - 1 if dated else None)
    return None


def place_rows(lines: list[TextLine]) -> dict[str, RowFigures]:
    """Each row is read under the nearest header above it. A garbled one is left out, for the sums to miss."""
    rows: dict[str, RowFigures] = {}
    columns: list[Column] = []
    for index, line in enumerate(lines):
        row = _row(line)
        if row and columns:
            if figures := _figures(row[1], columns):
                rows.setdefault(row[0], figures)
        elif not any("$" in word.text for word in line):
            columns = _header(line) or _header(_unwrapped(lines[index : index + 3])) or columns
    return rows


def _row(line: TextLine) -> tuple[str, TextLine] | None:
    label = list(takewhile(lambda word: any(map(str.isalpha, word.text)), line))
    cells = line[len(label) :]
    if not any(_FIGURE.fullmatch(cell.text) for cell in cells):
        return None
    text = " ".join(word.text for word in label)
    for name in (text, text.rstrip("0123456789")):  # a district's number, or else a footnote's
        if place := place_named(name) or _LOOSELY.get(_unjoined(name)):
            return place.id, cells
    return ("gta", cells) if _TOTAL.fullmatch(squeeze(text).rstrip("0123456789")) else None


def _header(words: TextLine) -> list[Column]:
    """An unknown or repeated heading still takes its place, so that no cell moves under another."""
    letters = [(letter, word) for word in words for letter in word.text.lower() if letter.isalpha()]
    matches = list(_HEADING.finditer("".join(letter for letter, _ in letters)))
    names = [str(match.lastgroup) for match in matches]
    if not {name for name in names if names.count(name) == 1} >= NEEDED_COLUMNS:
        return []
    headings = [[word for _, word in letters[match.start() : match.end()]] for match in matches]
    columns = [Column(name, _centre(heading)) for name, heading in zip(names, headings, strict=True)]
    known = {word for heading in headings for word in heading}
    runs = _runs([word for word in words if any(map(str.isalpha, word.text))])
    columns += [Column("", _centre(run)) for run in runs if known.isdisjoint(run) and run[0].left > columns[0].centre]
    return [
        column if names.count(column.name) == 1 else column._replace(name=f"{_OTHER} {place}")
        for place, column in enumerate(sorted(columns, key=lambda column: column.centre))
    ]


def _centre(words: TextLine) -> float:
    return (words[0].left + words[-1].right) / 2


def _runs(words: TextLine) -> Iterator[TextLine]:
    """Words that stand close enough together to be one heading."""
    run: TextLine = []
    for word in words:
        if run and word.left > max(other.right for other in run) + word.height:
            yield run
            run = []
        run.append(word)
    yield run


def _unwrapped(lines: list[TextLine]) -> TextLine:
    """Headings that wrap onto further lines, put back in reading order."""
    plain = takewhile(lambda line: not any(_FIGURE.fullmatch(w.text) and len(w.text) > 1 for w in line), lines)
    stacks: list[TextLine] = []
    for word in sorted((word for line in plain for word in line), key=lambda word: word.left):
        if not stacks or word.left > max(other.right for other in stacks[-1]) + word.height / 2:
            stacks.append([])
        stacks[-1].append(word)
    return [word for stack in stacks for word in sorted(stack, key=lambda word: -round(word.middle))]


def _figures(cells: TextLine, columns: list[Column]) -> RowFigures | None:
    """A full row is read in order, and so is one with no sales. Any other blanks are found by position."""
    cells = [cell for cell in cells if cell.text not in "$%"]
    names = [column.name for column in columns]
    if cells[0].text == "0" and len(cells) < len(names):
        names = [name for name in names if name in _WITHOUT_SALES]
    if len(cells) != len(names):
        names = [min(columns, key=lambda c: abs(c.centre - (cell.left + cell.right) / 2)).name for cell in cells]
    if len(set(names)) < len(names):
        return None
    figures = {}
    for name, cell in zip(names, cells, strict=True):
        if match := _FIGURE.fullmatch(cell.text):
            figures[name] = float(match[1].replace(",", "") + (match[2] or ""))
        elif name in {*NEEDED_COLUMNS, *COUNTS} and any(map(str.isdigit, cell.text)):  # it must not pass for a blank
            return None
    return figures


def row_fault(row: RowFigures) -> str | None:
    if not row.get("sales"):
        return "a row has a dollar volume but no sales" if row.get("volume") else None
    if not all(column in row for column in ("volume", "average")):
        return "a row with sales lacks its dollar volume or average price"
    if abs(row["volume"] / row["sales"] - row["average"]) > 1:
        return f"${row['volume']:,.0f} over {row['sales']:,.0f} sales is not the average price, ${row['average']:,.0f}"
    return None


def sum_fault(parts: Sequence[RowFigures], total: RowFigures, columns: Iterable[str], stray: int = 0) -> str | None:
    for column in columns:
        summed, whole = sum(part.get(column, 0) for part in parts), total.get(column, 0)
        slack = 0 if column == "sales" else max(stray, _LISTINGS_SLACK * whole)
        if abs(summed - whole) > slack:
            return f"sum to {summed:,.0f} {column.replace('_', ' ')}, not {whole:,.0f}"
    return None
