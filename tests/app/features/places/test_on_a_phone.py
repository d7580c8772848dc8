"""Where to look in a real browser, on real Market Watch issues."""

from datetime import date

from tests.support.chromium import PHONE, chromium, next_page, watched_page
from tests.support.web_home import WebHome, serving

SIZE = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
SPILLING = "[...document.querySelectorAll('.tiles a')].filter(a => a.scrollWidth > a.offsetWidth).map(a => a.title)"


def test_it_fits_four_screens_and_the_keyboard_can_try_a_place_and_keep_it(real_data, hdis, monkeypatch):
    issue = real_data / "publishers/trreb/mw2512.pdf"
    assert hdis("import", *(real_data / "gta").glob("*.csv"), issue).code == 0
    web = WebHome(monkeypatch)
    web.today = date(2026, 1, 20)
    web.profile(place="Caledon", home_type="condo", price=550_000, income=150_000, cash=130_000, living_costs=3_500)
    with serving(web.settings) as url, chromium() as browser, watched_page(browser, url) as page:

        def fits():
            width, height = page.evaluate(SIZE)
            assert width <= PHONE["width"] and height <= 4 * PHONE["height"]

        page.set_viewport_size(PHONE)
        page.goto("/local")
        fits()
        assert page.evaluate(SPILLING) == []
        assert "few sales" not in page.locator(".shortlist a").first.inner_text()
        for control in (page.locator(".tiles a", has_text="Toronto C01"), page.get_by_text("Make this my place")):
            with next_page(page):
                control.press("Enter")
            fits()
        assert "This is your place" in page.inner_text("#place")
        assert 'place = "c01"' in (web.settings.buyers / "default.toml").read_text()
