"""What a buyer does, in a real browser."""

import base64
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from hdis.features.access.password import set_password
from hdis.home import Home
from tests.support import publishers
from tests.support.chromium import LAPTOP, PHONE, chromium, next_page, watched_page
from tests.support.web_home import AWKWARD_NAMES, DAYS, WebHome, serving

DROP = """([name, content]) => {
    const files = new DataTransfer();
    files.items.add(new File([atob(content)], name));
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer: files, bubbles: true}));
}"""
expect.set_options(timeout=60_000)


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
    with watched_page(browser, site.url) as tab:
        yield tab


def heading(page):
    return page.get_by_role("heading", level=1)


def tab_to(page, text):
    for _ in range(80):
        page.keyboard.press("Tab")
        label = page.evaluate("(document.activeElement.labels?.[0] ?? document.activeElement).textContent")
        if label.strip().startswith(text):
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
            return
    pytest.fail(f"the keyboard never reached {text}")


def follow(page, text):
    tab_to(page, text)
    with next_page(page):
        page.keyboard.press("Enter")


def test_the_whole_call_is_on_the_first_screen_of_a_phone_and_a_laptop(site, page):
    site.store()
    for scene, call in (("WAIT", "Wait"), ("PREPARE", "Prepare"), ("BUY", "Buy")):
        site.today = DAYS[scene]
        page.goto("/")
        for size in (PHONE, LAPTOP):
            page.set_viewport_size(size)
            expect(heading(page)).to_contain_text(call)
            expect(page.locator(".first").get_by_role("img")).to_have_count(1)
            expect(page.locator(".signs li")).to_have_count(3)
            expect(page.locator(".answers a")).to_have_count(3)
            expect(page.locator(".first")).to_be_in_viewport(ratio=1)


def test_a_newcomer_tours_the_sample_and_leaves_it(page):
    page.goto("/")
    page.get_by_role("link", name="Try the sample").click()
    page.get_by_role("link", name="Why", exact=True).click()
    expect(heading(page)).to_contain_text("Why the call is")
    expect(page.locator(".synthetic")).to_be_visible()
    page.get_by_role("link", name="Leave the sample").click()
    expect(page.get_by_role("link", name="Try the sample")).to_be_visible()


@pytest.mark.timeout(600)
def test_a_newcomer_fetches_the_real_data_and_the_call_appears(browser, monkeypatch):
    home = WebHome(monkeypatch)
    with publishers.serving(home.today) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        with serving(Home.from_env().settings) as url, watched_page(browser, url) as page:
            page.goto("/")
            page.get_by_role("button", name="Get the real data").click()
            expect(page.get_by_role("progressbar")).to_have_count(len(publishers.FEEDS))
            expect(page.locator(".signs li")).to_have_count(3, timeout=500_000)
            expect(page.locator(".signs li").first).to_have_css("display", "grid")  # its style sheet came with it


def test_the_keyboard_alone_adds_a_buyer_and_saves_their_numbers_on_a_phone(site, page):
    site.store()
    site.today = DAYS["BUY"]
    page.set_viewport_size(PHONE)
    page.goto("/")
    tab_to(page, "Menu")
    page.keyboard.press("Enter")
    follow(page, "Settings")
    follow(page, "All buyers")
    tab_to(page, "Name")
    page.keyboard.type(f"{AWKWARD_NAMES[0]}\n")
    expect(heading(page)).to_have_text("Your numbers")
    tab_to(page, "Household income")
    page.keyboard.type("plenty\n")
    expect(page.get_by_role("alert")).to_be_focused()
    tab_to(page, "Household income")
    page.keyboard.type("60k")
    tab_to(page, "Savings")
    page.keyboard.type("$40 000")
    follow(page, "Save")
    expect(heading(page)).to_have_text("Prepare")
    expect(page.locator(".call")).to_contain_text(AWKWARD_NAMES[0])
    expect(page.locator(".answers")).to_contain_text("Not yet")
    tab_to(page, "Buyer")
    page.keyboard.press("Enter")
    follow(page, "You")
    expect(heading(page)).to_contain_text("Buy")


def test_questions_appear_only_for_those_they_concern_even_with_no_script(browser, site):
    with watched_page(browser, site.url, java_script_enabled=False) as page:
        page.goto("/numbers")
        rent, sale, share = (
            page.locator(f"[name={name}]").first for name in ("rent", "current_home_value", "first_time_share")
        )
        assert [each.is_visible() for each in (rent, sale, share)] == [True, False, False]
        page.get_by_role("group", name="Do you have a home to sell?").get_by_label("Yes").check()
        page.get_by_label("How many people").select_option("2")
        page.get_by_label("Where", exact=True).fill("Oakville")
        assert [each.is_visible() for each in (rent, sale, share)] == [False, True, True]
        sale.fill("800k")
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#flash")).to_be_visible()
    assert Home.from_env().buyer(None).profile.owns


def test_a_dropped_file_is_imported_and_can_be_undone(site, page):
    site.store()
    page.goto("/data")
    page.evaluate(DROP, ["cuts.csv", base64.b64encode(b"date,segment,price_cut_pct\n2023-05,condo,20\n").decode()])
    expect(page.locator("#flash")).to_contain_text("cuts.csv")
    row = page.locator("#imports tr", has_text="cuts.csv")
    row.get_by_text("Undo", exact=True).click()
    row.get_by_role("button", name="Yes, undo").click()
    expect(row).to_contain_text("Undone")


def test_signing_in_and_out(site, page):
    set_password(site.settings, "tulip anvil marmalade")
    page.goto("/numbers")
    expect(page.locator(".card")).to_have_css("display", "grid")
    page.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Password").fill("tulip anvil marmalade")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("Your numbers")
    page.get_by_role("button", name="Sign out").click()
    expect(heading(page)).to_have_text("Sign in")


def test_a_table_sorts_by_any_column(site, page):
    for name in ("d", "b", "a", "c"):
        site.profile(name)
    page.goto("/buyers")
    for order in ("abcd", "dcba"):
        page.get_by_role("button", name="Buyer", exact=True).click()
        expect(page.locator("tbody th")).to_have_text(list(order))


def test_an_open_page_follows_the_data_and_stays_with_its_buyer(site, page):
    site.profile("mia", name="Mia")
    page.goto("/")
    site.profile("abe", name="Abe")
    site.store()
    expect(heading(page)).to_contain_text("Wait")
    page.get_by_role("link", name="All the reasons").focus()
    site.today = DAYS["PREPARE"]
    expect(page).to_have_title("Prepare · GTA-HDIS")
    expect(page.locator(".call")).to_contain_text("Mia")
    expect(page.get_by_role("link", name="All the reasons")).to_be_focused()


def test_news_never_wipes_a_form_that_came_back_with_mistakes(site, page):
    page.goto("/numbers")
    price = page.get_by_label("Price", exact=True)
    price.fill("55")
    price.press("Enter")
    expect(price).to_have_attribute("aria-invalid", "true")
    site.store()
    expect(page.locator("#live")).to_contain_text("What you typed is kept")
    expect(price).to_have_value("55")


def test_it_says_when_the_server_has_gone(site, page):
    page.goto("/")
    site.stop()
    expect(page.locator("#live")).to_contain_text("this page may be out of date")
