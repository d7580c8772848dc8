"""Market Watch issues with made-up figures, in TRREB's layouts, written as real PDF files."""

import random
from dataclasses import dataclass, field, replace
from datetime import date

TYPES = {
    "Detached": "detached",
    "Semi-Detached": "semi_detached",
    "Att/Row/Townhouse": "att_row_townhouse",
    "Condo Townhouse": "condo_townhouse",
    "Condo Apartment": "condo_apartment",
    "Link": "link",
    "Co-Op Apartment": "coop_apartment",
}
TOTAL = "All Home Types"
REGIONS = ("Halton Region", "Peel Region", "City of Toronto", "York Region", "Durham Region")
ALL_AREAS = "All TRREB Areas"
PLACES = {
    "Peel Region": ("Caledon", "Brampton", "Mississauga"),
    "City of Toronto": ("Toronto East", "Toronto Central"),
    "Toronto Central": ("Toronto C11", "Toronto C01"),
}
ADDING = ("sales", "volume", "new", "active")
HEADINGS = (
    *("Sales", "Dollar Volume", "Average Price", "Median Price", "New Listings"),
    *("Active Listings", "Avg. SP/LP", "Avg. LDOM", "Avg. PDOM"),
)
SIZE, ROW, LEFT, WIDTH = 7, 12, 140, 72


@dataclass
class Figures:
    sales: int
    volume: int
    new: int
    active: int
    ratio: int
    days: int

    def cells(self):
        if not self.sales:
            return ["0", "", "", "", f"{self.new:,}", f"{self.active:,}", "", "", ""]
        average = f"${self.volume / self.sales:,.0f}"
        counts = [f"{self.new:,}", f"{self.active:,}", f"{self.ratio}%", str(self.days), str(self.days + 11)]
        return [f"{self.sales:,}", f"${self.volume:,}", average, average, *counts]


def summed(rows):
    sales = sum(row.sales for row in rows)
    means = [round(sum(getattr(r, name) * r.sales for r in rows) / (sales or 1)) for name in ("ratio", "days")]
    return Figures(sales, *(sum(getattr(r, name) for r in rows) for name in ("volume", "new", "active")), *means)


def market(seed):
    """Figures by home type and area that add up both ways. Co-ops sell only in the city."""
    rng, tables = random.Random(seed), {}
    for name in TYPES:
        rows = {}
        for region in REGIONS:
            sales = 0 if name == "Co-Op Apartment" and region != "City of Toronto" else rng.randint(200, 300)
            listings = rng.randint(400, 600), rng.randint(800, 1200)
            volume = sales * rng.randint(500_000, 1_400_000) + (sales and rng.randint(0, 99))
            rows[region] = Figures(sales, volume, *listings, rng.randint(96, 103), rng.randint(18, 40))
        tables[name] = {ALL_AREAS: summed(list(rows.values())), **rows}
    total = {area: summed([rows[area] for rows in tables.values()]) for area in (ALL_AREAS, *REGIONS)}
    return {TOTAL: total, **tables}


def with_places(tables):
    """The same market, with Peel and the City shared out among a few of their places."""
    for name in TYPES:
        rows = tables[name]
        for parent, children in PLACES.items():
            rest = rows[parent]
            for index, child in enumerate(children[:-1]):
                sales = rest.sales * (1 + index) // 12
                price = (sales and rest.volume // rest.sales) * 9 // 10
                rows[child] = replace(
                    rest, sales=sales, volume=sales * price, new=rest.new // 4, active=rest.active // 4
                )
                rest = replace(rest, **{key: getattr(rest, key) - getattr(rows[child], key) for key in ADDING})
            rows[children[-1]] = rest
    for child in (child for children in PLACES.values() for child in children):
        tables[TOTAL][child] = summed([tables[name][child] for name in TYPES])
    return tables


@dataclass
class Issue:
    month: date
    layout: str = "2022"  # "2019": capitals and TREB; "2022": hidden text; "2026": repeated headers, no title
    wrapped: bool = False  # headings on two lines
    frame: str = "plain"  # "form": each page is one scaled form object; "rotated": landscape by rotation
    joined: str | None = None  # the font joins "ti" into one glyph, which reads as this
    tables: dict = field(default_factory=dict)
    edits: dict = field(default_factory=dict)  # (home type, area, heading): what the cell says instead

    def __post_init__(self):
        self.tables = self.tables or market(self.month.toordinal())

    def pdf(self):
        pages = [[_text(40, 500, f"Market Watch {self.month:%B %Y}: sales, dollar volume and active listings")]]
        names = list(self.tables) if self.layout != "2019" else list(reversed(self.tables))
        if self.layout == "2026":  # first, so that taking the first table of a type would go wrong
            pages.append(self._page(TOTAL, market("year")[TOTAL], f"Year-to-Date {self.month.year}", "ALL TRREB AREAS"))
        for name in names:
            rows, when = self.tables[name], f"{self.month:%B %Y}"
            districts = PLACES["Toronto Central"]
            pages.append(
                self._page(name, {k: v for k, v in rows.items() if k not in districts}, when, "ALL TRREB AREAS")
            )
            city = {area: rows[area] for area in (ALL_AREAS, "City of Toronto", *districts) if area in rows}
            pages.append(self._page(name, city, when, "City of Toronto Municipal Breakdown"))
        return write_pdf(pages, self.frame, self.joined)

    def _page(self, name, rows, when, scope):
        title = f"{name.replace('Types', 'types') if self.layout == '2026' else name}, {when}"
        marks = self._painted_over() if self.layout == "2022" else []
        if self.layout == "2026":
            marks += [_text(20, 570, scope, 12), _text(540, 570, title, 12), *self._header(540, ALL_AREAS)]
        else:
            marks += [_text(20, 570, "SUMMARY OF EXISTING HOME TRANSACTIONS", 12), _text(540, 556, scope, 10)]
            marks += [_text(500, 570, title.upper() if self.layout == "2019" else title, 12)]
        y = 516
        for index, (area, figures) in enumerate(rows.items()):
            if index == 0 or (index == 1 and self.layout == "2026"):
                marks += self._header(y, ("AreaDerived", "MunicipalityDerived")[index] * (self.layout == "2026"))
                y -= 2 * ROW
            cells = [self.edits.get((name, area, h), cell) for h, cell in zip(HEADINGS, figures.cells(), strict=True)]
            label = "TREB Total" if self.layout == "2019" and area == ALL_AREAS else area
            marks += _row(y, label, [cell or "-" * (self.layout == "2019") for cell in cells])
            if self.layout == "2022":  # the row again in the next row's place, clipped; and a transparent word
                marks += [f"q 0 {y - 3} 792 {ROW} re W n", *_row(y - ROW, label, cells), "Q"]
                marks += ["q /Clear gs", _text(LEFT + 5 * WIDTH - 6, y, "Abc"), "Q"]
            y -= ROW
        return [*marks, _text(600, 20, f"Market Watch, {self.month:%B %Y}")]

    def _header(self, y, lead):
        names = [h.replace("LDOM", "DOM") + "1" if self.layout == "2019" else h for h in HEADINGS]
        if not self.wrapped:
            return _row(y, lead, names)
        halves = [name.partition(" ") for name in names]
        return _row(y, lead, [half[0] for half in halves]) + _row(y - 9, "", [half[2] for half in halves])

    @staticmethod
    def _painted_over():
        return [*_row(516, "", HEADINGS[::-1]), *_row(492, ALL_AREAS, ["9"] * 9), "q 1 g 0 40 792 500 re f Q"]


def _row(y, label, cells):
    centred = [_text(LEFT + i * WIDTH - len(cell) * SIZE / 4, y, cell) for i, cell in enumerate(cells) if cell]
    return [_text(12, y, label), *centred]


def _text(x, y, text, size=SIZE):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET"


def write_pdf(pages, frame="plain", joined=None):
    objects, kids = ["<< /Type /Catalog /Pages 2 0 R >>", ""], []

    def stream(content, keys=""):
        objects.append(f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream")
        return len(objects)

    font = "/Type /Font /Subtype /Type1 /BaseFont /Helvetica"
    if joined is not None:  # the glyph for ~ stands in for the ligature
        pages = [[mark.replace("ti", "~") for mark in marks] for marks in pages]
        mapping = f"1 beginbfchar <7E> <{joined.encode('utf-16-be').hex()}> endbfchar"
        cmap = f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange {mapping} endcmap"
        font += f" /ToUnicode {stream(cmap)} 0 R"
    resources = f"/Font << /F << {font} >> >> /ExtGState << /Clear << /ca 0 >> >>"
    for marks in pages:
        content, box, extra = "\n".join(marks), "/MediaBox [0 0 792 612]", ""
        if frame == "form":
            form = stream(content, f"/Subtype /Form /BBox [0 0 792 612] /Resources << {resources} >>")
            content, extra = "0.8 0 0 0.8 50 70 cm /X Do", f"/XObject << /X {form} 0 R >>"
        elif frame == "rotated":
            content, box = f"0 1 -1 0 612 0 cm\n{content}", "/MediaBox [0 0 612 792] /Rotate 90"
        body = stream(content)
        objects.append(
            f"<< /Type /Page /Parent 2 0 R {box} /Contents {body} 0 R /Resources << {resources} {extra} >> >>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    out, offsets = "%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(f"{len(out):010} 00000 n \n")
        out += f"{number} 0 obj\n{body}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(offsets)}"
    return f"{out}{table}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(out)}\n%%EOF\n".encode()
