"""A place against its region, month by month."""

from collections.abc import Callable
from typing import NamedTuple

from hdis.features.places.action import Trend
from hdis_shared import charts
from hdis_shared.data.places import Place

_FEWEST_MONTHS = 3  # fewer points are no trend


class PlacePanel(NamedTuple):
    title: str
    caption: str
    chart: charts.Chart


class _Figure(NamedTuple):
    field: str
    title: str
    caption: str
    tick: Callable[[float], str]
    guides: tuple[charts.Threshold, ...] = ()
    include: tuple[float, ...] = ()


_FIGURES = (
    _Figure("price", "Typical price", "It also moves with the mix of homes that sold.", charts.thousands),
    _Figure(
        "months_of_inventory",
        "Months of inventory",
        "How long the homes for sale would last. More is better for you.",
        charts.plain,
        include=(0,),
    ),
    _Figure(
        "sale_to_list_pct",
        "Share of asking paid",
        "The sale price against the asking price. Lower is better for you.",
        lambda value: f"{value:g}%",
        (charts.Threshold(100, "Asking"),),
    ),
)


def panels(trend: Trend, place: Place) -> list[PlacePanel]:
    """Only those with enough of the place's own points."""
    found = []
    for figure in _FIGURES:
        own, wider = (
            [getattr(point, figure.field) if point else None for point in line] for line in (trend.place, trend.region)
        )
        if sum(value is not None for value in own) >= _FEWEST_MONTHS:
            series = [charts.Line(place.name, own, charts.BLUE)]
            series += [charts.Line(place.region.name, wider, charts.GREY)] if place.region else []
            description = f"{figure.title} in {place.phrase}, each month. The months are listed further down the page."
            chart = charts.Chart(
                figure.title, description, trend.months, series, figure.guides, figure.tick, figure.include
            )
            found.append(PlacePanel(figure.title, figure.caption, chart))
    return found
