"""Each area's market as gauges: the current month, and the judged months labelled by month.

They are kept on the bus, so that they are back at once after a restart and every replica shows the same.
"""

from collections.abc import Callable, Iterator

from nats.js.errors import NotFoundError
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from hdis_shared.bus.client import Bus
from hdis_shared.bus.topology import BOARDS
from hdis_shared.events import LeverageScored
from hdis_shared.fanout import history
from hdis_shared.model.assessment import MonthPoint
from hdis_shared.model.base import Frozen
from hdis_shared.policy import Component
from hdis_shared.series import AREAS, Area, Segment

MEASURES: dict[str, tuple[str, Callable[[MonthPoint], float | None]]] = {
    "probability": ("Plateau score P.", lambda m: m.probability),
    "streak_months": ("Months in a row with P at the prepare level.", lambda m: m.streak_months),
    "detected": ("1 when a plateau is detected.", lambda m: m.detected),
    "leverage": ("Buyer leverage L.", lambda m: m.leverage),
    "inventory_months": ("Months of inventory, seasonally adjusted.", lambda m: m.moi),
    "inventory_change_months": ("Mean of its recent monthly changes.", lambda m: m.moi_change),
    "price_change_ratio": ("The month's price change.", lambda m: m.month_change),
    "price_slope_ratio": ("Mean of the recent monthly price changes.", lambda m: m.slope),
    "policy_rate_percent": ("Bank of Canada policy rate.", lambda m: m.policy_rate),
    "mortgage_rate_percent": ("Five-year fixed mortgage rate.", lambda m: m.mortgage_rate),
    "affordability_z": ("Payment to income, as a z-score.", lambda m: m.affordability_z),
}


class Board(Frozen):
    store: str
    run: int
    points: dict[Component, int]
    segments: dict[Segment, tuple[MonthPoint, ...]]


Rows = list[tuple[list[str], MonthPoint, Board]]


class MarketGauges(Collector):
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._boards: dict[Area, Board] = {}

    async def post(self, event: LeverageScored) -> None:
        market, shown = event.market, await self._read(event.market.area)
        if shown and shown.store == event.store and shown.run > event.run:
            return
        segments = {segment: history(market, segment) for segment in market.signals}
        board = Board(store=event.store, run=event.run, points=event.policy.plateau.points, segments=segments)
        await (await self._bus.js.key_value(BOARDS)).put(market.area, board.model_dump_json().encode())
        self._boards = self._boards | {market.area: board}

    async def refresh(self) -> None:
        self._boards = {area: board for area in AREAS if (board := await self._read(area))}

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now: Rows = []
        past: Rows = []
        for area, board in self._boards.items():
            for segment, months in board.segments.items():
                now.append(([area, segment], months[-1], board))
                past += [([area, segment, point.month], point, board) for point in months]
        yield from _families("hdis_market", ["area", "segment"], now)
        yield from _families("hdis_history", ["area", "segment", "month"], past)
        info = GaugeMetricFamily(
            "hdis_market_status", "1 for the current status.", labels=["area", "segment", "month", "status"]
        )
        for labels, point, _ in now:
            info.add_metric([*labels, point.month, point.status], 1)
        yield info

    async def _read(self, area: Area) -> Board | None:
        bucket = await self._bus.js.key_value(BOARDS)
        try:
            return Board.model_validate_json((await bucket.get(area)).value or b"")
        except NotFoundError:
            return None


def _families(prefix: str, names: list[str], rows: Rows) -> Iterator[GaugeMetricFamily]:
    for name, (meaning, read) in MEASURES.items():
        family = GaugeMetricFamily(f"{prefix}_{name}", meaning, labels=names)
        for labels, point, _ in rows:
            if (value := read(point)) is not None:
                family.add_metric(labels, float(value))
        yield family
    family = GaugeMetricFamily(f"{prefix}_component_points", "Points towards P.", labels=[*names, "component"])
    for labels, point, board in rows:
        for component, on in point.components.items():
            family.add_metric([*labels, component], on * board.points[component])
    yield family
