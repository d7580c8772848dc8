from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.support.chromium import chromium
from tests.support.web_home import AWKWARD_NAMES, DAYS, WebHome, serving

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}
IMPATIENT = "{ const after = setTimeout; window.setTimeout = (run, ms) => after(run, ms / 4); }"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def site(monkeypatch):
    home = WebHome(monkeypatch)
    with ExitStack() as stack:
        home.url, home.stop = stack.enter_context(serving(home.settings)), stack.close
        yield home


@pytest.fixture
def page(browser, site):
    """Fails its test on a script error, a breach of the content policy, a dialog or a request to another site."""
    context = browser.new_context(base_url=site.url, viewport=LAPTOP)
    context.add_init_script(IMPATIENT)
    tab, trouble = context.new_page(), []
    tab.on("pageerror", trouble.append)
    tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    tab.on("console", lambda note: "Failed to load resource" in note.text or trouble.append(note.text))
    tab.on("request", lambda request: request.url.startswith((site.url, "data:")) or trouble.append(request.url))
    yield tab
    context.close()
    assert trouble == []


def overflow(page):
    """How far the page scrolls, across and down."""
    return page.locator("html").evaluate("page => [page.scrollWidth - innerWidth, page.scrollHeight - innerHeight]")


def tab_to(page, text):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("(document.activeElement.labels?.[0] ?? document.activeElement).textContent").startswith(text):
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
            return
    pytest.fail(f"the keyboard never reached {text}")


@pytest.mark.parametrize(
    ("scene", "call"),
    [("WAIT", "Wait"), ("PREPARE", "Prepare"), ("BUY", "Buy, with high conviction"), ("stale", "Wait")],
)
def test_the_dashboard_fits_a_laptop_and_a_phone(site, page, scene, call):
    site.store()
    site.today = DAYS[scene]
    page.goto("/")
    expect(page.get_by_role("heading", level=1)).to_have_text(call)
    expect(page.get_by_role("alert")).to_have_count(int(scene == "stale"))
    expect(page.get_by_role("img")).to_have_count(6)
    assert overflow(page) == [0, 0]
    page.set_viewport_size(PHONE)
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    expect(page.get_by_role("img")).to_have_count(6)
    assert overflow(page)[0] == 0


def test_it_still_fits_with_every_notice_showing(site, page):
    site.store()
    site.profile(name="A name that goes on and on " * 5, horizon_years=2)
    site.profile("second")
    site.decide(DAYS["BUY"])
    site.today = DAYS["stale"]
    page.goto("/")
    expect(page.locator(".notice")).to_have_count(3)
    assert overflow(page) == [0, 0]


def test_names_stay_text_and_every_page_fits_a_phone(site, page):
    site.store()
    site.profile("<b>&", name=" ".join(AWKWARD_NAMES))
    site.profile("second")
    site.decide(DAYS["BUY"], "--buyer", "<b>&")
    site.file_memo()
    page.set_viewport_size(PHONE)
    for path in ("/", "/why", "/data"):
        page.goto(path)
        page.get_by_text("Buyer: <b>&").click()
        expect(page.get_by_role("link", name="second")).to_be_in_viewport(ratio=1)
        assert overflow(page)[0] == 0, path
    page.goto("/")
    expect(page.locator(".call")).to_contain_text(" ".join(AWKWARD_NAMES))
    for path, link in (("/memos", "Page"), ("/backtest", "Open the full report")):
        page.goto(path)
        page.get_by_role("link", name=link).click()
        expect(page.locator("#page")).to_have_count(0)
        expect(page.locator("body")).not_to_have_css("max-width", "none")  # its own style sheet applies


def test_the_keyboard_alone_works_the_switches_and_the_form(site, page):
    site.store()
    site.profile()
    site.profile("second", segment="freehold")
    site.today = DAYS["BUY"]
    page.goto("/")

    def follow(text):
        tab_to(page, text)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    tab_to(page, "Buyer")
    page.keyboard.press("Enter")
    follow("second")
    follow("Condos")
    expect(page.locator(".switch [aria-current]")).to_contain_text("Condos")
    expect(page.locator(".call")).to_contain_text("Freehold houses in the GTA")
    follow("What if")
    tab_to(page, "Price")
    page.keyboard.type("700k 800k")
    follow("Try these")
    expect(page.locator("#answer tbody tr")).to_contain_text(["$700,000", "$800,000"])
    expect(page.locator("summary")).to_have_text("Buyer: second")


def test_it_follows_from_no_data_to_a_changed_decision(site, page):
    page.goto("/")
    call = page.get_by_role("heading", level=1)
    expect(call).to_have_text("No decision yet")
    site.store()
    site.decide(DAYS["WAIT"])
    expect(page.locator(".call")).to_contain_text("Recorded 19 July 2023")
    page.get_by_role("link", name="Townhouses").focus()
    site.decide(DAYS["BUY"])
    expect(call).to_have_text("Buy, with high conviction")
    expect(page).to_have_title("Buy, with high conviction · GTA-HDIS")
    expect(page.get_by_role("link", name="Townhouses")).to_be_focused()


def test_a_decision_does_not_interrupt_typing(site, page):
    site.store()
    page.goto("/whatif")
    price = page.get_by_label("Price")
    price.fill("55")
    site.decide(DAYS["BUY"])
    expect(page.get_by_role("status")).to_contain_text("There are newer figures")
    expect(price).to_be_focused()
    page.keyboard.type("0k\n")
    expect(page.locator("#answer")).to_contain_text("call is “Buy, with high conviction”")
    expect(price).to_have_value("550k")


def test_it_says_when_the_server_has_gone(site, page):
    page.goto("/")
    site.stop()
    expect(page.get_by_role("status")).to_contain_text("this page may be out of date")
