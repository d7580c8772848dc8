"""The health of feeds and data, as gauges."""

from collections.abc import Iterator, Sequence

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from hdis_shared.base import clock
from hdis_shared.data.health import Freshness
from hdis_shared.stores.feeds import FeedBook


class IngestGauges(Collector):
    def __init__(self, book: FeedBook) -> None:
        self._book = book
        self.freshness: Sequence[Freshness] = ()
        self.refused_files = 0

    def collect(self) -> Iterator[GaugeMetricFamily]:
        breaker = GaugeMetricFamily("hdis_feed_breaker_open", "1 until a probe succeeds.", labels=["feed"])
        age = GaugeMetricFamily("hdis_feed_age_seconds", "Since the feed last answered.", labels=["feed"])
        for feed in self._book.health():
            breaker.add_metric([feed.feed], float(feed.breaker != "closed"))
            if feed.last_success:
                age.add_metric([feed.feed], (clock.now() - feed.last_success).total_seconds())
        overdue = GaugeMetricFamily(
            "hdis_series_overdue_days", "The worst of its segments and areas.", labels=["series", "needed"]
        )
        worst = {(s.series, s.needed): s.overdue_days for s in sorted(self.freshness, key=lambda s: s.overdue_days)}
        for (series, needed), days in worst.items():
            overdue.add_metric([series, str(needed).lower()], days)
        yield from (breaker, age, overdue)
        yield GaugeMetricFamily(
            "hdis_refused_settings_files", "Profiles or policy that cannot be read.", self.refused_files
        )
