"""Every page that links lead to, on a phone in light and on a laptop in dark."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from hdis.features.access.invitations import invite
from hdis.features.access.password import set_password
from hdis.home import Home
from hdis_shared.base.settings import Settings
from tests.support.axe import serious_findings
from tests.support.chromium import LAPTOP, PHONE, chromium, next_page, watched_page
from tests.support.publishers import closed_port
from tests.support.web_home import AWKWARD_NAMES, Client, WebHome, menu_paths, serving, tend

NOT_A_PAGE = re.compile(r"^/api/|/export$|\.(json|pdf|zip|csv|ics|md)$")
NUMBERS = {"price": "600k", "income": "150k", "cash": "110k", "fhsa": "16k", "rent": "2500", "monthly_saving": "1500"}
OWNER = {"price": "1.2m", "home_type": "detached", "current_home_value": "800k", "current_mortgage": "300k"}


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def faults(page):
    """With everything unfolded."""
    page.evaluate("document.querySelectorAll('main details').forEach((each) => { each.open = true; })")
    found = []
    for size, scheme in ((PHONE, "light"), (LAPTOP, "dark")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        found += serious_findings(page)
        if (beyond := page.evaluate("document.documentElement.scrollWidth - innerWidth")) > 0:
            found.append(f"{beyond} px too wide at {size['width']} px")
    return found


def kind_of(address):
    """One page stands for all that differ only by a number, a date or a token."""
    return re.sub(r"/[^/]*\d[^/]*", "/N", urlsplit(address).path)


def crawl(page, start):
    waiting, found = list(start), {}
    while waiting:
        address = waiting.pop(0)
        if kind_of(address) not in found and not NOT_A_PAGE.search(urlsplit(address).path):
            status = page.goto(address).status
            found[kind_of(address)] = faults(page) if status == 200 else [f"status {status}"]
            waiting += page.evaluate("[...document.querySelectorAll('a[href^=\"/\"]')].map((link) => link.href)")
    return found


def furnish(settings, hook):
    client = Client(settings)
    posts = [
        ("/numbers", {**NUMBERS, "name": AWKWARD_NAMES[0] * 2, "place": "Mississauga", "home_type": "condo"}),
        ("/quotes", {"lender": "Bank", "rate": "4.4", "term_years": "5"}),
        ("/quotes", {"lender": "Broker", "rate": "4.2", "term_years": "3", "fees": "900"}),
        ("/notifications", {"way": "other", "url": f"json://127.0.0.1:{hook}/", "topics": "call"}),
    ]
    for path, data in posts:
        assert client.post(path, data=data, follow_redirects=False).status_code == 303, path
    owner = client.post("/buyers", data={"name": "Owner"}).url.params["buyer"]
    assert client.post("/numbers", params={"buyer": owner}, data=OWNER, follow_redirects=False).status_code == 303
    with ThreadPoolExecutor() as apart:  # Playwright holds this thread's event loop
        apart.submit(tend, settings).result()
    return owner


@pytest.mark.timeout(900)
def test_every_page_of_the_sample(browser):
    settings = Settings.from_env(sample=True)
    with closed_port() as hook, ExitStack() as stack:
        owner = furnish(settings, hook)
        page = stack.enter_context(watched_page(browser, stack.enter_context(serving(settings))))
        found = crawl(page, ["/?buyer=default"])
        for address in (f"/?buyer={owner}", f"/cost?buyer={owner}&price=1m+1.2m", "/local?buyer=default&place=c01"):
            assert page.goto(address).ok
            found[address] = faults(page)
    assert set(found) >= {*menu_paths(), "/memos/N/N", "/properties/N", "/quotes/N", "/backtest/report"}
    assert {path: each for path, each in found.items() if each} == {}


@pytest.mark.timeout(900)
def test_every_link_that_an_invited_buyer_sees_opens_a_sound_page(browser):
    settings = Settings.from_env(sample=True)
    with closed_port() as hook, ExitStack() as stack:
        furnish(settings, hook)
        set_password(settings, "tulip anvil marmalade")
        url = stack.enter_context(serving(settings))
        page = stack.enter_context(watched_page(browser, url))
        page.goto(invite(Home(settings), "default", url).link)
        found = {"the invitation": faults(page)}
        with next_page(page):
            page.get_by_role("button", name="Sign in on this browser").click()
        found |= crawl(page, ["/"])
    assert set(menu_paths()) - set(found) == {"/buyers", "/access", "/doctor"}
    assert {path: each for path, each in found.items() if each} == {}


def test_the_pages_that_the_sample_never_shows(browser, monkeypatch):
    home, found = WebHome(monkeypatch), {}
    with serving(home.settings) as url, watched_page(browser, url) as page:

        def check(path):
            page.goto(path)
            found[f"{len(found)} {path}"] = faults(page)

        check("/")
        home.store()
        for path in ("/data", "/data/month", "/nowhere"):
            check(path)
        page.goto("/numbers")
        page.get_by_label("Price", exact=True).fill("plenty")
        page.get_by_role("button", name="Save").click()
        page.get_by_text("Nothing was saved").wait_for()
        found["mistakes"] = faults(page)
        page.set_viewport_size(PHONE)
        page.get_by_role("button", name="Menu").click()
        found["menu"] = serious_findings(page)
        set_password(home.settings, "tulip anvil marmalade")
        check("/")
    assert {path: each for path, each in found.items() if each} == {}
