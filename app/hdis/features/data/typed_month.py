"""Figures typed in, for when a publisher's file cannot be fetched or read."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Annotated

from hdis.features.data.imports import importer
from hdis.features.data.wanted import Wanted
from hdis.home import Home
from hdis_services.ingest import Contents, Reading, ValueRefusedError, newest_rows
from hdis_shared.base.dates import month_end, month_label, month_of, month_start
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.base.formats import capital, dollars, month_name
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import digest
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.imports import Imported
from hdis_shared.data.series import AREA_LABELS, PRICES, SEGMENT_LABELS, SERIES, Area, Segment
from hdis_shared.forms.fields import Choice, Dollars, Field, Lines, Month, Number, Percent, Whole
from hdis_shared.forms.reading import Fields, fields_of, read_model, read_values
from hdis_shared.wording.clauses import month_spans, period_name

KIND = "figures typed in"
_MOST_REVISED = 0.02  # CREA moves last month's price by less; a wider gap means another series, or a slip
_PRICE = Dollars("Benchmark price", "Seasonally adjusted.", example="585000")
_SEGMENT = Choice("Kind of home", choices={key: capital(text) for key, text in SEGMENT_LABELS.items()})
_AREA = Choice("Area", choices={key: capital(text) for key, text in AREA_LABELS.items()})


class Whose(Frozen):
    segment: Annotated[Segment, _SEGMENT] = "condo"
    area: Annotated[Area, _AREA] = "gta"


class TypedMonth(Whose):
    """The limits here catch only the impossible. The import's own checks question the unlikely."""

    month: Annotated[date, Month("Month", "The month that the figures are for.")]
    sales: Annotated[int | None, Whole("Sales", "The first column, “Sales”.")] = None
    active_listings: Annotated[int | None, Whole("Active listings", "Not “New Listings”.")] = None
    days_on_market: Annotated[float | None, Number("Days on market", "“Avg. LDOM”, not “Avg. PDOM”.")] = None
    sale_to_list_pct: Annotated[float | None, Percent("Sale price against asking", "“Avg. SP/LP”.", most=1000)] = None
    benchmark_price_sa: Annotated[float | None, _PRICE] = None
    price_before: Annotated[float | None, _PRICE.but(label="The month before's price", hint="From the same file.")] = (
        None
    )
    policy_rate: Annotated[float | None, Percent("The Bank of Canada's rate", "At the month's end.")] = None
    posted_rate: Annotated[float | None, Percent("Posted five-year mortgage rate", "At the month's end.")] = None


class TypedPrices(Whose):
    last_month: Annotated[date, Month("The last month", "The month of the last price.")]
    prices: Annotated[str, Lines("Prices", "One on each line, oldest first.", longest=12_000)]


PRICE_FIELDS = fields_of(TypedPrices)


class FormError(FieldError):
    """Nothing was stored. `forceable` means that the figure is only unlikely, and `force` would accept it."""

    def __init__(self, errors: Mapping[str, str], *, forceable: bool = False) -> None:
        super().__init__(errors)
        self.forceable = forceable


TypedFigures = dict[str, tuple[str, date, float]]  # by the box it was typed in: series, period and value


def type_month(home: Home, form: Mapping[str, str], force: bool = False) -> Imported:
    """Typing a month again corrects it. It is listed among the imports, and can be undone like one."""
    given = {key for key, text in form.items() if text.strip()}
    together = [group for group in (("sales", "active_listings"), (PRICES[0], "price_before")) if given & set(group)]
    needed = {key for group in together for key in group}
    fields = {key: f.but(needed=f.needed or key in needed) for key, f in fields_of(TypedMonth).items()}
    typed = TypedMonth.model_validate(
        {k: v for k, v in read_values(fields, _only(fields, form)).items() if v is not None}
    )
    month, today = month_of(typed.month), home.today()
    figures: TypedFigures = {}
    for series, value in typed:
        if series in SERIES and value is not None:
            daily = SERIES[series].step == "day"
            if month > month_of(today) or (month == month_of(today) and not daily):
                raise FormError({"month": "That month is not over yet. Give the month that the figures are for."})
            figures[series] = series, min(month_end(month), today) if daily else typed.month, value
    if typed.price_before is not None:
        figures["price_before"] = PRICES[0], month_start(month - 1), typed.price_before
    return _store(home, typed, figures, force)


def wanted_fields(wanted: list[Wanted]) -> dict[str, tuple[Wanted, Field]]:
    """A box for each figure. Prices begin a month early, since they are joined to the stored ones there."""
    if first := next((each for each in wanted if each.series in PRICES), None):
        wanted = [Wanted(series=first.series, period=month_label(month_of(first.start) - 1)), *wanted]
    return {f"{each.series}_{each.period.replace('-', '_')}": (each, _box(each)) for each in wanted}


def _box(wanted: Wanted) -> Field:
    like = {"benchmark_price": PRICES[0], "mortgage_rate": "posted_rate"}.get(wanted.series, wanted.series)
    label = f"{capital(SERIES[wanted.series].label)}, {period_name(wanted.period)}"
    return fields_of(TypedMonth)[like].but(label=label, hint="")


def type_wanted(home: Home, form: Mapping[str, str], force: bool = False) -> Imported:
    """Each box is named for its figure, so it is stored as it was asked for even if other figures have come since."""
    named = (re.fullmatch(r"([a-z_]+)_(20\d\d_(?:0[1-9]|1[0-2])(?:_\d\d)?)", key) for key in form)
    try:
        asked = {m[0]: Wanted(series=m[1], period=m[2].replace("_", "-")) for m in named if m}
        fields, periods = {key: _box(each) for key, each in asked.items()}, {k: w.start for k, w in asked.items()}
    except (KeyError, ValueError):
        raise UserError("The form arrived damaged, so nothing was saved. Open it again.") from None
    whose, values = read_model(Whose, _only(fields_of(Whose), form)), read_values(fields, _only(fields, form))
    figures = {key: (asked[key].series, periods[key], value) for key, value in values.items() if value is not None}
    return _store(home, whose, figures, force)


def type_prices(home: Home, form: Mapping[str, str], force: bool = False) -> Imported:
    """A column of CREA's workbook, pasted."""
    typed = read_model(TypedPrices, _only(PRICE_FIELDS, form))
    lines, least = typed.prices.splitlines(), home.policy().history.price_months
    if len(lines) < least:
        raise FormError({"prices": f"A call needs {least} months or more, one on each line. This is {len(lines)}."})
    first, figures = month_of(typed.last_month) - len(lines) + 1, TypedFigures()
    for place, line in enumerate(lines):
        try:
            figures[f"line {place + 1}"] = PRICES[0], month_start(first + place), _PRICE.parse(line)
        except UserError as error:
            raise FormError({"prices": f"Line {place + 1}: {error}"}) from None
    try:
        return _store(home, typed, figures, force)
    except FormError as error:
        said = " ".join(f"{capital(line)}: {why}" for line, why in error.by_field.items())
        raise FormError({"prices": said}, forceable=error.forceable) from None


def _only(fields: Fields, form: Mapping[str, str]) -> dict[str, str]:
    return {key: form[key] for key in fields if key in form}


def _store(home: Home, whose: Whose, figures: TypedFigures, force: bool) -> Imported:
    if not figures:
        raise FormError({"all": "No figure was typed, so nothing was added."})
    figures, notes = _joined(home, whose.segment, figures)
    readings = [_reading(whose, *figure) for figure in figures.values()]
    name = f"Typed for {month_spans({month_label(month_of(reading.period)) for reading in readings})}"
    try:
        contents = Contents(KIND, readings, notes)
        return importer(home, force=force).apply(name, digest(repr(readings).encode()), contents)
    except ValueRefusedError as error:
        box = next((key for key, figure in figures.items() if figure[:2] == (error.series, error.period)), "all")
        cure = "Correct it, or confirm that it is right" if error.forceable else error.cure
        raise FormError({box: f"This {error.problem}. {cure}."}, forceable=error.forceable) from None


def _reading(whose: Whose, series: str, period: date, value: float) -> Reading:
    """CREA's price is the GTA's, and a rate is everyone's."""
    area = whose.area if SERIES[series].publisher == "TRREB" else "gta"
    return Reading(series, whose.segment if SERIES[series].by_segment else "", area, period, value)


def _joined(home: Home, segment: Segment, figures: TypedFigures) -> tuple[TypedFigures, tuple[str, ...]]:
    """CREA rewrites its history each month. So a few new prices carry on the stored ones by their change alone."""
    prices = sorted((period, key) for key, (series, period, _) in figures.items() if series in PRICES)
    if not prices or len(prices) >= home.policy().history.price_months:
        return figures, ()
    stored = {row.period: row.value for row in newest_rows(Dataset(home.observations()), PRICES[0], segment, "gta")}
    (period, key), when = prices[0], month_name(prices[0][0].isoformat())
    if not stored:
        raise FormError({key: "No prices are stored for this to follow. Add the whole history first."})
    if period not in stored or len(prices) < 2:
        last = month_name(max(stored).isoformat())
        raise FormError({key: f"The stored prices end in {last}. Give that month's price, and those after it."})
    typed = figures[key][2]
    if abs(typed / stored[period] - 1) > _MOST_REVISED:
        problem = f"The stored price for {when} is {dollars(stored[period])}. Check the column and the month."
        raise FormError({key: problem})
    scale = stored[period] / typed
    scaled = {k: (figures[k][0], month, round(figures[k][2] * scale)) for month, k in prices[1:]}
    note = (
        f"CREA has revised {when}, so the new prices are scaled to carry on from the stored {dollars(stored[period])}."
    )
    return figures | scaled | {key: (figures[key][0], period, stored[period])}, (note,) if scale != 1 else ()
