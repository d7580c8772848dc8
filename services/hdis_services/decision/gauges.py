"""Each buyer's latest decision as gauges, read from the ledger so that a restart loses nothing."""

from collections.abc import Callable, Container, Iterator
from datetime import datetime, time

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from hdis_shared.base.clock import TORONTO
from hdis_shared.model.decision import RANK
from hdis_shared.stores.ledger import Entry, Ledger

MOST_BUYERS = 20
# Anyone may read these. In full, the regret balance could be solved for a buyer's rent, price or income.
MEASURES: dict[str, tuple[str, Callable[[Entry], float]]] = {
    "action_rank": ("0 wait, 1 prepare, 2 buy selectively, 3 buy with conviction.", lambda e: RANK[e.call.action]),
    "row": ("The row of the decision table.", lambda e: e.call.row),
    "p25_ratio": ("The one-in-four fall in prices that the buyer's tolerance is held against.", lambda e: e.week.p25),
    "rms": ("Regret balance: above 0, waiting is the greater regret.", lambda e: round(e.week.regret.rms, 2)),
    "stale_series": ("Needed series so overdue that the action is at most WAIT.", lambda e: len(e.week.stale)),
    "sample": ("1 when the data is synthetic.", lambda e: e.call.sample),
}


class BuyerGauges(Collector):
    def __init__(self, ledger: Ledger, absent: Callable[[], Container[str]] = set) -> None:
        self._ledger, self._absent = ledger, absent

    def collect(self) -> Iterator[GaugeMetricFamily]:
        absent = self._absent()
        present = (entry for entry in self._ledger.latest() if entry.call.buyer not in absent)
        latest = sorted(present, key=lambda e: (-e.week.week_ending.toordinal(), e.call.buyer))
        shown = latest[:MOST_BUYERS]
        yield GaugeMetricFamily("hdis_buyers_unlabelled", "Buyers over the label cap.", len(latest) - len(shown))
        for name, (meaning, read) in MEASURES.items():
            family = GaugeMetricFamily(f"hdis_buyer_{name}", meaning, labels=["buyer"])
            for entry in shown:
                family.add_metric([entry.call.buyer], float(read(entry)))
            yield family

        labels = ["buyer", "action", "confidence", "area", "segment"]
        action = GaugeMetricFamily("hdis_buyer_action", "1 for the current action.", labels=labels)
        alerts = GaugeMetricFamily(
            "hdis_buyer_alert_timestamp_seconds", "The day a market alert was last raised.", labels=["buyer", "alert"]
        )
        for entry in shown:
            call = entry.call
            action.add_metric([getattr(call, label) for label in labels], 1)
            for alert, day in entry.alert_state.raised_on.items() if entry.alert_state else ():
                alerts.add_metric([call.buyer, alert], datetime.combine(day, time(), TORONTO).timestamp())
        yield from (action, alerts)
