"""The menu: eight sections, in the order of a buyer's questions. A section with several pages shows them as tabs."""

from typing import NamedTuple


class Page(NamedTuple):
    """It is the current one for every address under its path."""

    label: str
    path: str
    any_segment: bool = False  # it can show another kind of home than the buyer's, so a link to it keeps that choice


Menu = dict[str, list[Page]]

MENU: Menu = {
    "The call": [
        Page("The call", "/"),
        Page("Why", "/why"),
        Page("The market", "/market", any_segment=True),
        Page("Regret", "/regret"),
    ],
    "Plan and costs": [Page("Your plan", "/plan"), Page("The cost", "/cost")],
    "Where to look": [Page("Where to look", "/local", any_segment=True)],
    "Mortgages": [Page("Mortgages", "/quotes")],
    "Homes": [Page("Homes", "/properties")],
    "Memos": [Page("Memos", "/memos")],
    "The record": [Page("The record", "/backtest", any_segment=True)],
    "Settings": [
        Page("Your numbers", "/numbers"),
        Page("Notifications", "/notifications"),
        Page("Data", "/data", any_segment=True),
        Page("All buyers", "/buyers"),
        Page("Access", "/access"),
        Page("Check-up", "/doctor"),
    ],
}


def page_at(path: str) -> Page | None:
    pages = (page for section in MENU.values() for page in section)
    return next((page for page in pages if path == page.path or path.startswith(f"{page.path}/")), None)
