"""Nominal income from Statistics Canada's constant dollars and its price index, whichever arrives first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from hdis_services.ingest.readings import Reading
from hdis_shared.data.observations import Ingredient

CPI, CONSTANT_INCOME = "cpi", "constant_income"


def nominal(ingredients: Sequence[Ingredient]) -> tuple[list[Reading], list[str]]:
    """The years that can be converted, and a note on those that cannot yet."""
    index = _yearly_index(ingredients)
    by_base = sorted(ingredients, key=lambda item: item.base_year)
    incomes = {item.period: item for item in by_base if item.name == CONSTANT_INCOME}
    readings, waiting = [], []
    for period, (_, _, value, base) in sorted(incomes.items()):
        if period.year != base and not (period.year in index and base in index):
            waiting.append(period.year)
            continue
        factor = 1 if period.year == base else index[period.year] / index[base]
        place = f"{value:,.0f} in {base} dollars, times {factor:.4f} by the CPI"
        readings.append(Reading("median_income", "", "gta", period, round(value * factor, -2), place))
    if waiting:
        return readings, [
            f"Income for {len(waiting)} years ({waiting[0]} to {waiting[-1]}) is in constant dollars and waits for "
            "the consumer price index. Fetch it, or import table 18-10-0004."
        ]
    return readings, [] if incomes else ["The price index is kept until there is an income table to convert with it."]


def _yearly_index(ingredients: Iterable[Ingredient]) -> dict[int, float]:
    months: dict[int, dict[int, float]] = defaultdict(dict)
    for item in ingredients:
        if item.name == CPI:
            months[item.period.year][item.period.month] = item.value
    return {year: fmean(values.values()) for year, values in months.items() if len(values) == 12}
