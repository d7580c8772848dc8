"""A loopback server that plays all five publishers, and misbehaves on request."""

import json
import re
import socket
import threading
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hdis_shared.base.dates import month_of, month_start
from tests.support import publisher_files as files
from tests.support.market_watch_pdf import Issue

FEEDS = ("trreb", "crea", "valet", "statcan", "bis")
RATES = {"V39079": (1, 2.25), "V80691335": (7, 6.09), "V122667786": (0, 4.2)}  # days apart (0: monthly), value


@cache
def _issue(month):
    return Issue(month, "2019" if month.year < 2026 else "2026").pdf()


_crea_zip = cache(files.crea_zip)


def reply(status=200, body=b"", **headers):
    """A fault: answer with this instead."""
    return lambda handler, good: handler.answer(status, body, {k.replace("_", "-"): v for k, v in headers.items()})


def hang(handler, good):
    handler.server.closing.wait(60)


def trickle(handler, good):
    handler.answer(200, b"", {"Content-Length": "100000"})
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


def cut_off(handler, good):
    handler.answer(200, good[: len(good) // 2], {"Content-Length": str(len(good))})


def half(handler, good):
    """Cut off before it reached the server, so the length is honest."""
    handler.answer(200, good[: len(good) // 3], {})


class Publishers(ThreadingHTTPServer):
    def __init__(self, today):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.today = today
        self.faults = {}  # a pattern in the path: a fault for every request, or a list that is used up
        self.unpublished = set()  # issues, such as mw1904
        self.archived = ()  # issues, such as 1904, that TRREB's archive page links to at another address
        self.requests = []
        self.closing = threading.Event()

    @property
    def env(self):
        return urls(self.server_port)

    @property
    def last_month(self):
        return month_start(month_of(self.today - timedelta(days=4)) - 1)

    def asked(self, pattern):
        return [path for path in self.requests if re.search(pattern, path)]

    def fault_for(self, path):
        for pattern, fault in self.faults.items():
            if re.search(pattern, path) and fault:
                return fault.pop(0) if isinstance(fault, list) else fault
        return None

    def file(self, path, body):
        name = f"/crea/files/MLS_HPI-{self.last_month:%b-%Y}.zip"
        if path == "/market-data/market-watch/market-watch-archive/":
            return "".join(f'<a href="/moved/mw{issue}.pdf">Download</a>' for issue in self.archived).encode()
        if match := re.fullmatch(r"/(?:trreb|moved)/mw(\d\d)(\d\d).pdf", path):
            month = date(2000 + int(match[1]), int(match[2]), 1)
            return _issue(month) if month <= self.last_month and f"mw{month:%y%m}" not in self.unpublished else None
        if match := re.fullmatch(r"/valet/observations/(\w+)/json\?start_date=(.+)", path):
            return self._rates(match[1], max(date.fromisoformat(match[2]), date(2019, 1, 2)))
        if path == "/statcan/getDataFromVectorsAndLatestNPeriods":
            return files.wds_json(*(self._vector(asked["vectorId"]) for asked in reversed(json.loads(body))))
        if path == "/bis/data/dataflow/BIS/WS_SPP/1.0/Q..R.628?format=csv":
            return files.bis_reply(files.house_prices(month_start(month_of(self.today) - 7)))
        if path == "/crea/":
            old = '<a href="files/MLS_HPI_Dec_2012.zip">old</a><a href="/guide.zip">guide</a>'
            return f'<!doctype html>{old}<a href="{name}">Download</a><a href="{name[:-4]}_FR.zip">FR</a>'.encode()
        return _crea_zip(self.last_month) if path == name else None

    def _rates(self, code, start):
        if code == "V122530":
            return files.valet_json(code, dict.fromkeys(files.months(date(2008, 1, 1), date(2010, 1, 1)), 3.25))
        apart, value = RATES[code]
        days = [start + timedelta(days) for days in range((self.today - start).days)]
        days = [day for day in days if day.weekday() in ((2,) if apart == 7 else range(5))]
        dates = days if apart else files.months(start, self.today - timedelta(days=75))
        return files.valet_json(code, dict.fromkeys(dates, value))

    def _vector(self, vector):
        if vector == 96415771:
            return files.wds_item(vector, {date(year, 1, 1): 90_000 for year in range(2014, self.today.year - 1)})
        if vector == 41690973:
            dates = files.months(date(2014, 1, 1), self.last_month)
            return files.wds_item(vector, {day: 125 + 3 * (day.year - 2014) for day in dates})
        return files.wds_item(
            vector, dict.fromkeys(files.months(date(2018, 1, 1), self.today - timedelta(150), 3), 2600)
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self.path)
        good, fault = self.server.file(self.path, body), self.server.fault_for(self.path)
        with suppress(ConnectionError):  # the client gave up, as it should
            if fault:
                fault(self, good or b"")
            else:
                self.answer(200 if good else 404, good or b"<html>Not found</html>", {})

    do_POST = do_GET

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Length": str(len(body)), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def urls(port):
    """The environment that points every feed at this loopback port."""
    feeds = {f"HDIS_{feed.upper()}_URL": f"http://127.0.0.1:{port}/{feed}/" for feed in FEEDS}
    return {
        **feeds,
        "HDIS_ACCEPT_TERMS": "1",
        "HDIS_FETCH_PAUSE": "0",
        "HDIS_OFFLINE": "0",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }


@contextmanager
def serving(today):
    with Publishers(today) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


@contextmanager
def closed_port():
    """Bound, so that nobody else takes it, but not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
