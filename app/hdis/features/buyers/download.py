"""All that is held about one buyer, as a zip file for them to keep."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from hdis.features.buyers.holdings import holdings
from hdis.home import Home
from hdis_shared.base import clock
from hdis_shared.base.formats import day_name

_ABOUT = """All that GTA-HDIS held about you on {day}.{sample} A part that you have never used is left out.

numbers.toml       your numbers, which any text editor opens
earlier-numbers/   copies of them that were kept when they were replaced
memos/             each weekly memo
ledger/            each recorded call with what it was worked out from, and your notes on it
properties/        the homes that you are looking at, with their sales and reminders
quotes/            your mortgage quotes
notifications/     where you are told of changes, and the messages sent or waiting
sign-ins.json      when your sign-ins and invitations end

Notification addresses are left out, because they can hold passwords. Whoever runs the page may also have backups.
"""


def everything_about(home: Home, buyer: str) -> bytes:
    sample = " The market data is synthetic." if home.settings.sample else ""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", _ABOUT.format(day=day_name(clock.today()), sample=sample))
        for holding in holdings(home.settings, buyer):
            for name, data in holding.files():
                archive.writestr(name, data)
    return content.getvalue()
