"""A property through the real service and a real browser."""

from datetime import timedelta

from playwright.sync_api import expect

from hdis_shared.base import clock
from hdis_shared.base.settings import Settings
from hdis_shared.property.reminders import reminding_day
from hdis_shared.property.store import PropertyStore
from tests.support.chromium import chromium, next_page
from tests.support.nats_server import until
from tests.support.properties import Terminal, as_csv, invented_sales, set_day
from tests.support.stack import Stack
from tests.support.web_home import serving


def test_each_reminder_is_published_once_though_the_service_is_killed_before_it_is_marked(hdis, home, nats):
    run, today = Terminal(hdis), reminding_day(clock.now())
    soon = {"financing_due": today + timedelta(days=3), "deposit_due": today + timedelta(days=1)}
    run("add", "12 Sample Street", price=654_321, inspection_due=today + timedelta(days=9), **soon)
    with Stack(home, nats.url, sample=False).start_all(["ingest", "journey"]) as stack:
        store = PropertyStore(stack.settings)
        until(lambda: len(store.reminded()) == 2, "both reminders")
        stack.kill("journey")
        with store._write() as db:
            db.execute("DELETE FROM reminders")
        stack.start("journey")
        until(lambda: len(store.reminded()) == 2, "both reminders again")
        events = stack.events("deadline.approaching")
        assert sorted((event["deadline"], event["days_ahead"]) for event in events) == [
            ("deposit", 1),
            ("financing", 3),
        ]
        assert not any(secret in f"{events}{stack.log('journey')}" for secret in ("Sample Street", "654321"))


def test_a_buyer_goes_from_a_listing_to_the_cash_on_a_phone(monkeypatch):
    set_day(monkeypatch)
    with serving(Settings.from_env()) as url, chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 740})

        def submit(tab, button, **values):
            if tab:
                page.get_by_role("navigation", name="This property").get_by_role("link", name=tab).click()
            for name, value in values.items():
                page.locator(f"#{name.replace('__', '-')}").fill(value)
            with next_page(page):
                page.get_by_role("button", name=button, exact=True).click()
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            return page.locator("#flash")

        page.goto(f"{url}/properties")
        submit(None, "Add it", new__name="12 Sample Street", new__price="650,000", new__place="Leaside")
        submit("Value", "Read these sales", sales__pasted=as_csv(invented_sales(6)))
        expect(submit(None, "Add these sales")).to_contain_text("value is")
        submit("Mortgage", "Add this quote", loan__lender="A", loan__rate="4.5", loan__term_years="5")
        expect(submit("Insurance", "Add this quote", cover__insurer="B", cover__premium="600")).to_contain_text(
            "from $3,957 to $4,007"
        )
        terms = {"accepted": "2027-02-10", "accepted__at": "18:00", "closing": "2027-04-15", "deposit": "30000"}
        terms |= {"bedrooms": "2+1", "notes": "One\nTwo", "condo_fee": "600.50"}
        submit("Details", "Save", **{f"details__{key}": value for key, value in terms.items()})
        expect(submit(None, "Save")).to_contain_text("Nothing changed")  # a form sent back as it came
        submit("Overview", "It is done")
        expect(page.locator(".cash .big")).to_have_text("$121,386")
        with page.expect_download() as download:
            page.get_by_role("link", name="Closing statement").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
