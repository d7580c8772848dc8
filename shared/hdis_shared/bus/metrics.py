"""The metrics every service has, and the small server that shows them."""

import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import ThreadingHTTPServer

from prometheus_client import Counter, Gauge, Histogram, MetricsHandler, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

OUTCOMES = ("ok", "retried", "dead_lettered")
HANDLED = Counter("hdis_events_handled", "Events taken off the bus; for ingest, looks.", ["service", "outcome"])
PUBLISHED = Counter("hdis_events_published", "Events the bus confirmed as new.", ["service", "subject"])
ERRORS = Counter("hdis_errors", "Errors in handlers and background work.", ["service"])
DURATION = Histogram(
    "hdis_handle_seconds", "Time to handle an event.", ["service"], buckets=(0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)
)
LAG = Gauge("hdis_consumer_lag", "Events waiting or in hand.", ["service"])
DEAD_LETTERS = Gauge("hdis_dead_letters", "Dead letters not yet replayed or dropped.", ["service"])
READY = Gauge("hdis_ready", "1 while the service can do its work.", ["service"])


def start_at_zero(service: str, subjects: list[str]) -> None:
    """A counter that first appears at 1 shows no increase."""
    for outcome in OUTCOMES:
        HANDLED.labels(service, outcome)
    for subject in subjects:
        PUBLISHED.labels(service, subject)
    for metric in (ERRORS, DURATION, LAG, DEAD_LETTERS, READY):
        metric.labels(service)


def serve_metrics(host: str, port: int, ready: Callable[[], bool]) -> int:
    """Serves /metrics and /readyz from a thread. Returns the port."""

    class Handler(MetricsHandler):
        def do_GET(self) -> None:
            if self.path.partition("?")[0] == "/metrics":
                super().do_GET()
                return
            status = HTTPStatus.NOT_FOUND
            if self.path == "/readyz":
                status = HTTPStatus.OK if ready() else HTTPStatus.SERVICE_UNAVAILABLE
            self.send_response(status)
            self.end_headers()
            self.wfile.write(f"{status.phrase}\n".encode())

    server = ThreadingHTTPServer((host, port), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port
