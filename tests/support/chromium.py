"""The machine's own Chromium, for Playwright."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}
_IMPATIENT = "{ const after = setTimeout; window.setTimeout = (run, ms) => after(run, ms / 4); }"
NAMES = ("chromium", "chromium-browser", "google-chrome")
# Without these it calls its maker's servers.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    named = os.environ.get("CHROMIUM")
    path = next(filter(None, map(shutil.which, [named] if named else NAMES)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("no Chromium: install it, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()


def next_page(page):
    """Not `expect_navigation`, which is also met when a page that is still loading pins its buyer in the address."""
    page.wait_for_load_state()
    return page.expect_event("load")


@contextmanager
def watched_page(browser, url, **options):
    """Fails its test on a script error, a breach of the content policy, a dialog or a request to another site."""
    context = browser.new_context(base_url=url, viewport=LAPTOP, **options)
    context.add_init_script(_IMPATIENT)
    context.set_default_timeout(120_000)
    tab, trouble = context.new_page(), []
    tab.on("pageerror", trouble.append)
    tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    tab.on("console", lambda note: "Failed to load resource" in note.text or trouble.append(note.text))
    tab.on("request", lambda request: request.url.startswith((url, "data:")) or trouble.append(request.url))
    try:
        yield tab
    finally:
        context.close()
    assert trouble == [], trouble
