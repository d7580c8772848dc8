"""Every route, as a stranger, as one buyer asking for another's things, and as the owner."""

import re
from html import unescape
from io import BytesIO
from string import Formatter
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from fastapi.routing import iter_route_contexts

from hdis.features.access import password
from hdis.features.notify import action as notify
from hdis.features.property.action import Properties
from hdis.features.property.page import PARTS
from hdis.features.quotes.store import QuoteBook
from hdis.home import Home
from hdis.web.feature import page_router
from hdis.web.permission import ANYONE, BUYER, OWNER, audience_of, route_for
from hdis_services.notify import ChannelBook
from hdis_shared.property.store import PropertyStore
from tests.support.receivers import Webhook
from tests.support.web_home import Client, invited

OPEN = {"/healthz", "/sign-in", "/sign-out", "/invite/{token}"}
THE_OWNERS = re.compile(r"/(access|buyers|data/|doctor|startup|memos/all\.zip|api/status)")
BOBS = re.compile(r"zebulon|187,?654|quixote", re.IGNORECASE)
FILES = ("deadlines.ics", "offer-sheet.pdf", "closing-statement.pdf")
CHOICES = {"part": [*filter(None, PARTS), *FILES], "kind": ["html", "md", "pdf"], "what": ["newest", "local"]}
NOBODYS = {"token": "0123456789ab", "number": 987, "channel": "webhook-000000", "week": "2001-01-07", "issue": 1}


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    """The walk presses every button, the one that downloads too."""
    monkeypatch.setenv("HDIS_OFFLINE", "1")


def routes(app):
    return [(method, route) for route in iter_route_contexts(app.routes) for method in methods_of(route)]


def methods_of(route):
    return sorted(set(route.methods or ["GET"]) - {"HEAD"})


def addresses(route, keys):
    """A new name in a path needs a value in CHOICES, or one for each buyer."""
    if route.path == "/static":
        return ["/static/page.css"]
    names = [name for _, name, _, _ in Formatter().parse(route.path_format) if name]
    several = next((name for name in names if name in CHOICES), None)
    return [route.path_format.format(**keys | {several or "": each}) for each in CHOICES.get(several, [None])]


def test_every_route_has_a_rule_and_few_are_open(web):
    rules = {(method, route.path): audience_of(route) for method, route in routes(web.app)}
    assert [key for key, rule in rules.items() if rule is None] == []
    assert {path for (_, path), rule in rules.items() if rule is ANYONE} == OPEN
    assert [key for key, rule in rules.items() if THE_OWNERS.match(key[1]) and rule is not OWNER] == []


def test_a_route_with_no_rule_is_closed_to_all(empty):
    password.set_password(empty.settings, "tulip anvil marmalade")
    owner, router = Client(empty.settings), page_router()
    router.get("/new")(lambda: "reached")
    owner.app.include_router(router)
    assert (owner.get("/new").status_code, invited(owner, "default").get("/new").status_code) == (401, 404)
    owner.post("/sign-in", data={"password": "tulip anvil marmalade"})
    assert owner.get("/new").status_code == 403


def test_a_stranger_gets_nothing(empty):
    empty.profile("zebulon", name="Zebulon")
    password.set_password(empty.settings, "tulip anvil marmalade")
    stranger = Client(empty.settings)
    for method, route in routes(stranger.app):
        for address in addresses(route, NOBODYS):
            reply = stranger.request(method, address, follow_redirects=False)
            assert not BOBS.search(reply.text) and (route.path in OPEN or reply.status_code == 401), address


def unpacked(reply):
    if reply.headers["content-type"] != "application/zip":
        return reply.text
    archive = ZipFile(BytesIO(reply.content))
    return " ".join(f"{name} {archive.read(name).decode(errors='replace')}" for name in archive.namelist())


def furnish(home, owner, buyer, word, hook):
    """Gives the keys by which this buyer's things are addressed."""
    buyer = Home(home.settings).id_of(buyer)
    token = Properties(Home(home.settings), buyer).add(f"{word} Lane", {"price": "650k", "home_type": "condo"}).token
    for part in ("accepted", "closing"):
        sent = {"form": "details", f"details-{part}": str(home.today.replace(month=7 if part == "accepted" else 9))}
        owner.post(f"/properties/{token}/details", params={"buyer": buyer}, data=sent, follow_redirects=False)
    quote = {"lender": f"{word} Bank", "rate": "4.19", "term_years": "5"}
    owner.post("/quotes", params={"buyer": buyer}, data=quote, follow_redirects=False)
    channel = notify.add(Home(home.settings), notify.ChannelRequest(f"{hook.url}/{word}", buyer, label=word))
    home.decide(home.today.replace(day=home.today.day + 5), "--buyer", buyer)
    home.file_memo()
    [memo] = owner.get("/api/memos", params={"buyer": buyer}).json()
    [kept] = QuoteBook(home.settings).quotes(buyer)
    return {"token": token, "number": kept.number, "channel": channel.id, "week": memo["week_ending"], "issue": 1}


class Shared:
    """A home with two buyers, of whom Ann is invited."""

    def __init__(self, home, hook):
        home.profile("ann", name="Ann", income=120_000, cash=90_000, price=600_000)
        home.profile("zebulon", name="Zebulon", income=187_654, cash=90_000, price=600_000)
        assert home.settings.offline
        self.settings, self.owner = home.settings, Client(home.settings)
        self.anns = furnish(home, self.owner, "ann", "Maple", hook)
        self.bobs = furnish(home, self.owner, "zebulon", "Quixote", hook)
        self.bob = Home(home.settings).id_of("zebulon")
        notify.add(Home(home.settings), notify.ChannelRequest(hook.url, label="Quixote office"))
        password.set_password(home.settings, "tulip anvil marmalade")
        self.owner.headers["authorization"] = f"Bearer {password.new_token(home.settings)}"
        self.ann = invited(self.owner, "ann")
        self.routes = [(method, route) for method, route in routes(self.owner.app) if route.path not in OPEN]

    def not_anns(self):
        settings, ann = self.settings, Home(self.settings).id_of("ann")
        return (
            (settings.buyers / "zebulon.toml").read_bytes(),
            PropertyStore(settings).properties(self.bob),
            QuoteBook(settings).quotes(self.bob),
            [channel for channel in ChannelBook(settings).channels() if channel.buyer != ann],
            Home(settings).buyer_ids(),
            Home(settings).data_version(),
        )

    def ann_asks(self, method, address, **query):
        form = {"id": self.bob, "buyer": self.bob, "who": "everyone"} if method == "POST" else None
        reply = self.ann.request(method, address, params=query, data=form)
        text = f"{unpacked(reply)} {reply.headers}"
        assert not BOBS.search(text) and self.bob not in text and str(self.settings.root) not in text, address
        return reply


@pytest.fixture
def shared(stocked):
    with Webhook() as hook:
        yield Shared(stocked, hook)
        assert not any("Quixote" in str(message) for message in hook.received)


def test_a_buyer_gets_only_their_own_and_the_owner_gets_all(shared):
    before = shared.not_anns()
    for method, route in shared.routes:
        nothing = shared.ann_asks("GET", "/api/nothing" if route.path.startswith("/api/") else "/nothing")
        for bobs, nobodys in zip(addresses(route, shared.bobs), addresses(route, NOBODYS), strict=True):
            for query in ({"buyer": "zebulon"}, {"buyer": shared.bob}, {"buyer": ["ann", "nobody"]}):
                reply = shared.ann_asks(method, bobs, **query)
                assert (reply.status_code, reply.text) == (404, nothing.text), bobs
            if audience_of(route) is OWNER:
                assert shared.ann_asks(method, bobs).text == nothing.text, bobs
            elif bobs != nobodys:
                theirs, absent = shared.ann_asks(method, bobs), shared.ann_asks(method, nobodys)
                assert theirs.status_code == absent.status_code and (method == "POST" or theirs.is_error), bobs
    assert shared.not_anns() == before

    for method, route in sorted(shared.routes, key=lambda each: (each[0], "remove" in each[1].path)):
        for address in addresses(route, shared.anns):
            if audience_of(route) is BUYER:
                reply = shared.ann_asks(method, address)
                assert reply.status_code < 500 and (method == "POST" or reply.status_code != 404), address
                assert_every_link_is_hers(shared.ann, reply)
    assert shared.not_anns() == before

    for method, route in sorted(shared.routes, key=lambda each: (each[0], "remove" in each[1].path)):
        for address in addresses(route, shared.bobs)[:1]:
            if not address.endswith("/test"):
                reply = shared.owner.request(method, address, params={"buyer": "zebulon"}, follow_redirects=False)
                assert reply.status_code not in {401, 403, 404, 500}, address


def assert_every_link_is_hers(client, reply):
    for kind, address in re.findall(r'\b(href|action)="(/[^"]*)"', reply.text):
        path = urlsplit(unescape(address)).path
        rules = {
            audience_of(route_for(client.app, method, path)) for method in ("GET", "POST")[: 1 + (kind == "action")]
        }
        assert rules & {BUYER, ANYONE} and "buyer=" not in address and "sample=" not in address, (reply.url, address)
