"""Trying numbers on the Plan page, in a real browser."""

from playwright.sync_api import expect

from tests.support.chromium import PHONE, chromium, next_page, watched_page
from tests.support.web_home import WebHome, serving


def test_the_answer_follows_what_is_typed_in_place_and_only_save_saves(monkeypatch):
    site = WebHome(monkeypatch)
    site.store()
    site.profile(price=600_000, income=170_000, cash=150_000)
    profile, patience = site.settings.buyers / "default.toml", {"timeout": 60_000}
    with serving(site.settings) as url, chromium() as browser, watched_page(browser, url) as page:
        page.set_viewport_size(PHONE)
        page.goto("/plan")
        page.evaluate("window.sameDocument = true")
        living = page.get_by_label("Living costs")
        living.fill("4")
        expect(living).to_have_attribute("aria-invalid", "true", **patience)
        living.fill("4k")
        expect(page.locator("#summary")).to_contain_text("Your comfortable price is", **patience)
        expect(living).to_be_focused()
        assert living.get_attribute("aria-invalid") is None and page.evaluate("window.sameDocument")
        assert "living_costs" not in profile.read_text()
        with next_page(page):
            page.get_by_role("button", name="Save these numbers").click()
        expect(page.locator("#flash")).to_contain_text("saved", **patience)
    assert "living_costs = 4000" in profile.read_text()
