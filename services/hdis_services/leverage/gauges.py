"""Each area's market as gauges: the current month, and the judged months labelled by month.

They are kept on the bus, so that they are back at once after a restart and every replica shows the same.
"""

from collections.abc import Callable, Iterator, Sequence

from nats.js.errors import NotFoundError
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from hdis_shared.base.frozen import Frozen
from hdis_shared.bus.client import Bus
from hdis_shared.bus.topology import BOARDS
from hdis_shared.data.series import AREAS, Area, Segment
from hdis_shared.events import LeverageScored
from hdis_shared.model.assessment import History
from hdis_shared.model.turn import STATES
from hdis_shared.policy.schema import Component
from hdis_shared.rulebook.buyer_view import history

MEASURES: dict[str, tuple[str, Callable[[History], Sequence[float | None]]]] = {
    "probability": ("Plateau score P.", lambda h: h.probability),
    "streak_months": ("Months in a row with P at the prepare level.", lambda h: h.streak_months),
    "detected": ("1 when a plateau is detected.", lambda h: h.detected),
    "leverage": ("Buyer leverage L.", lambda h: h.leverage),
    "inventory_months": (
        "Months of inventory: over three months, or under policy 1 adjusted for season.",
        lambda h: h.moi,
    ),
    "inventory_change_months": ("Mean of the recent monthly changes of adjusted inventory.", lambda h: h.moi_change),
    "price_change_ratio": ("The month's price change.", lambda h: h.month_change),
    "price_slope_ratio": ("Mean of the recent monthly price changes.", lambda h: h.slope),
    "policy_rate_percent": ("Bank of Canada policy rate.", lambda h: h.policy_rate),
    "mortgage_rate_percent": ("Five-year fixed mortgage rate.", lambda h: h.mortgage_rate),
    "affordability_z": ("Payment to income, as a z-score.", lambda h: h.affordability_z),
    "listings_year_change_ratio": ("Homes for sale, against a year earlier.", lambda h: h.listings_year_change),
    "turn_state": (
        "0 no fall to wait out, 1 waiting, 2 all signs hold, 3 open.",
        lambda h: [*map(STATES.index, h.turn)],
    ),
}


class GaugeBoard(Frozen):
    store: str
    run: int
    points: dict[Component, int]
    segments: dict[Segment, History]


Rows = list[tuple[list[str], History, int, GaugeBoard]]  # labels, and a place in a history


class MarketGauges(Collector):
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._boards: dict[Area, GaugeBoard] = {}

    async def post(self, event: LeverageScored) -> None:
        market, shown = event.market, await self._read(event.market.area)
        if shown and shown.store == event.store and shown.run > event.run:
            return
        segments = {segment: history(market, segment) for segment in market.signals}
        board = GaugeBoard(store=event.store, run=event.run, points=event.policy.plateau.points, segments=segments)
        await (await self._bus.js.key_value(BOARDS)).put(market.area, board.model_dump_json().encode())
        self._boards = self._boards | {market.area: board}

    async def refresh(self) -> None:
        self._boards = {area: board for area in AREAS if (board := await self._read(area))}

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now: Rows = []
        past: Rows = []
        for area, board in self._boards.items():
            for segment, judged in board.segments.items():
                now.append(([area, segment], judged, -1, board))
                past += [([area, segment, month], judged, at, board) for at, month in enumerate(judged.month)]
        yield from _families("hdis_market", ["area", "segment"], now)
        yield from _families("hdis_history", ["area", "segment", "month"], past)
        info = GaugeMetricFamily(
            "hdis_market_status", "1 for the current status.", labels=["area", "segment", "month", "status"]
        )
        for labels, judged, at, _ in now:
            info.add_metric([*labels, judged.month[at], judged.status[at]], 1)
        yield info

    async def _read(self, area: Area) -> GaugeBoard | None:
        bucket = await self._bus.js.key_value(BOARDS)
        try:
            return GaugeBoard.model_validate_json((await bucket.get(area)).value or b"")
        except NotFoundError:
            return None


def _families(prefix: str, names: list[str], rows: Rows) -> Iterator[GaugeMetricFamily]:
    for name, (meaning, read) in MEASURES.items():
        family = GaugeMetricFamily(f"{prefix}_{name}", meaning, labels=names)
        for labels, judged, at, _ in rows:
            # Policy 1 has no turn, and a board that release 1 posted lacks the newer figures.
            if (values := read(judged)) and (value := values[at]) is not None:
                family.add_metric(labels, float(value))
        yield family
    family = GaugeMetricFamily(f"{prefix}_component_points", "Points towards P.", labels=[*names, "component"])
    for labels, judged, at, board in rows:
        for component, lit in judged.components.items():
            family.add_metric([*labels, component], lit[at] * board.points[component])
    yield family
    family = GaugeMetricFamily(f"{prefix}_sign", "1 when a sign of the turn holds.", labels=[*names, "sign"])
    for labels, judged, at, _ in rows:
        for sign, holds in judged.signs.items():
            family.add_metric([*labels, sign], holds[at])
    yield family
