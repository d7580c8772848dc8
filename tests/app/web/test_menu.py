"""The menu's eight sections, and the tabs inside them."""

from bs4 import BeautifulSoup

from hdis.features.access.password import set_password
from tests.support.web_home import invited

SECTIONS = ["The call", "Plan and costs", "Where to look", "Mortgages", "Homes", "Memos", "The record", "Settings"]


def links(response, selector):
    return {link.text: link["href"] for link in BeautifulSoup(response.text, "html.parser").select(selector)}


def test_eight_sections_follow_a_buyers_questions_and_mark_where_they_are(stocked, web):
    page = web.get("/why")
    assert list(links(page, "#menu a")) == SECTIONS
    assert list(links(page, "#menu [aria-current], .tabs [aria-current]")) == ["The call", "Why"]
    assert list(links(web.get("/data/month"), "#menu [aria-current], .tabs [aria-current]")) == ["Settings", "Data"]
    assert not links(web.get("/memos"), ".tabs a")


def test_an_invited_buyer_has_the_same_sections_and_only_their_own_settings(stocked, web):
    stocked.profile("ann", name="Ann")
    assert {"All buyers", "Access", "Check-up"} < set(links(web.get("/numbers"), ".tabs a"))
    set_password(stocked.settings, "tulip anvil marmalade")
    page = invited(web, "ann").get("/numbers")
    assert list(links(page, "#menu a")) == SECTIONS
    assert list(links(page, ".tabs a")) == ["Your numbers", "Notifications", "Data"]


def test_a_chosen_kind_of_home_goes_along_to_the_pages_that_can_show_it(stocked, web):
    menu = links(web.get("/market?segment=freehold"), "#menu a")
    assert [label for label, address in menu.items() if "segment=freehold" in address] == [
        "Where to look",
        "The record",
    ]
    assert list(links(web.get(menu["The record"]), ".switch [aria-current]")) == ["Freehold"]
