"""How sending is going. No label tells a channel or a buyer."""

from collections.abc import Iterator
from contextlib import suppress

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from hdis_services.notify.courier import Courier
from hdis_services.notify.models import Health
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError


class NotifyGauges(Collector):
    def __init__(self, courier: Courier) -> None:
        self._courier = courier

    def collect(self) -> Iterator[Metric]:
        outcomes = CounterMetricFamily(
            "hdis_notifications", "Messages sent or out of date, and tries that failed.", labels=["outcome"]
        )
        for outcome, count in self._courier.counts.items():
            outcomes.add_metric([outcome], count)
        yield outcomes
        with suppress(UserError):  # a damaged store shows in hdis_errors, which must still be served
            yield from self._stored()

    def _stored(self) -> Iterator[Metric]:
        known = self._courier.store.health()
        health = [known.get(channel.id, Health()) for channel in self._courier.book.channels()]
        channels = GaugeMetricFamily("hdis_notify_channels", "Channels, by how their last try went.", labels=["state"])
        channels.add_metric(["working"], sum(not each.failures for each in health))
        channels.add_metric(["failing"], sum(each.failures > 0 for each in health))
        yield channels
        yield GaugeMetricFamily("hdis_notifications_waiting", "Messages not yet sent.", sum(h.waiting for h in health))
        ages = (clock.now().timestamp() - each.waiting_since.timestamp() for each in health if each.waiting_since)
        yield GaugeMetricFamily(
            "hdis_notifications_oldest_waiting_seconds", "How long the oldest has waited.", max(ages, default=0)
        )
