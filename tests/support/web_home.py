"""A home folder for the web page's tests: the synthetic market stored as if it were real, on a day of our choosing."""

import asyncio
import re
import threading
import time
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from functools import cache
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli_w
import uvicorn
from fastapi.testclient import TestClient

from hdis.cli import main
from hdis.features.access.invitations import invite
from hdis.home import Home
from hdis.standalone.services import Services
from hdis.web.app import create_app
from hdis.web.menu import MENU
from hdis.web.server import listen
from hdis_services.ingest import Downloads, sample
from hdis_services.memo.archive import publish
from hdis_shared.base import clock
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.settings import Settings
from hdis_shared.events import DecisionMade
from hdis_shared.stores.ledger import Ledger
from hdis_shared.stores.observations import ObservationStore

DAYS = {
    "WAIT": date(2023, 7, 19),
    "PREPARE": date(2023, 1, 19),  # the false bottom
    "BUY": date(2025, 2, 19),
    "stale": sample.LAST_DATE + timedelta(days=90),
}
AWKWARD_NAMES = ["<script>alert(1)</script>", '#read("x")']


@cache
def _observations():
    """Two segments are enough, and halve the work."""
    return [row for row in sample.sample_observations(["gta"]) if row.segment in {"", "condo", "freehold"}]


def _import_market(path, day, keep=None):
    rows = list(filter(keep, _observations()))
    ObservationStore(path).add_file("market.csv", "0", day, [], lambda _: rows)


@cache
def _stocked_store(day):
    """Imported once a session. Each test gets a copy, so none can change it for the next."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "observations.sqlite")
        _import_market(path, day)
        return path.read_bytes()


class WebHome:
    def __init__(self, monkeypatch):
        self.settings = Settings.from_env()
        self.today = DAYS["WAIT"]
        monkeypatch.setattr(clock, "now", lambda: datetime(*self.today.timetuple()[:3], 12, tzinfo=clock.TORONTO))

    def store(self, keep=None):
        """The whole market, or the rows to `keep`."""
        path = self.settings.observations_db
        if keep or path.exists():
            _import_market(path, self.today, keep)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, _stocked_store(self.today))

    def profile(self, buyer="default", **values):
        self.settings.buyers.mkdir(parents=True, exist_ok=True)
        (self.settings.buyers / f"{buyer}.toml").write_text(tomli_w.dumps(values), encoding="utf-8")

    def decide(self, day=None, *flags):
        self.today = day or self.today
        assert main(["decide", *flags]) == 0

    def file_memo(self):
        """For the decision recorded last, as the memo service would."""
        ledger = Ledger(self.settings.ledger_db)
        record = ledger.record_of(ledger.size())
        return publish(DecisionMade(**record._asdict(), run=ledger.size(), sample=False, weeks=()), self.settings)


def tend(settings=None):
    """One round of what the page does in the background, with every message sent."""
    home = Home(settings or Settings.from_env())
    services = Services(home, Downloads(home.settings))
    asyncio.run(services.once())
    for thread in threading.enumerate():
        if thread.name.startswith("channel "):
            thread.join()
    assert not services.faults


class Client(TestClient):
    """A browser on this machine. It follows redirects, so `post` gives the page after a write, with its message."""

    def __init__(self, settings=None, **options):
        app = create_app(settings or Settings.from_env(), **options)
        super().__init__(app, base_url="http://localhost", headers={"sec-fetch-site": "same-origin"})

    def text(self, path, **query):
        return text_of(self.get(path, params=query or None))


def menu_paths():
    return [page.path for pages in MENU.values() for page in pages]


def text_of(response):
    """What a person reads on the page, without its charts."""
    body = re.sub(r"<svg.*?</svg>", "", response.text.partition("<body>")[2], flags=re.DOTALL)
    body = re.sub(r"</(p|li|td|th|dt|dd|h\d|div|label|summary)>", " ", body)
    return " ".join(unescape(re.sub(r"<[^>]+>", "", body)).split())


@contextmanager
def serving(settings):
    """The page on a free loopback port, in this process so that it shares the test's clock."""
    app = create_app(settings)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with listen("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


def invited(client, buyer):
    """Another browser on the same page, signed in by an invitation. The home needs a password."""
    home = Home(client.app.state.settings)
    browser = TestClient(client.app, base_url="http://localhost", headers={"sec-fetch-site": "same-origin"})
    browser.post(invite(home, home.id_of(buyer), "").link, follow_redirects=False)
    assert browser.cookies
    return browser
