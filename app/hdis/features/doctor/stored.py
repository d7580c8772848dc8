"""Whether the home's files are whole, and enough for a call."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterator

from hdis.features.data.status import gather
from hdis.features.doctor.report import Check, anywhere
from hdis.features.notify import action as notify
from hdis.features.quotes.store import QuoteBook
from hdis.home import FAULTS, Home
from hdis_shared.base.database import RESTORING, connect
from hdis_shared.base.errors import RESTORE, Remedy, UserError
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.series import SERIES
from hdis_shared.property.store import PropertyStore

_STORES = ("observations", "ledger", "feeds", "inbox", "properties", "quotes", "access", "language-model")
_LOW_ROOM = 200 * 10**6
_OWN_FOLDER = anywhere("Check who owns it, or set HDIS_HOME to a folder that you own.")
_DATA = Remedy("`hdis status` names what is lacking, and `hdis fetch` gets it.", "See what is lacking.", "/data")


def checks(home: Home) -> Iterator[Check]:
    yield (folder := _folder(home))
    if folder.state == "problem":
        return
    faults = [*_stores(home), *_policy(home)]
    yield from faults or [Check("home", "Stores", "ok", "None is damaged, and the method's numbers can be read.")]
    yield _profiles(home)
    yield Check("home", "Market data", "skipped", "The faults above come first.") if faults else _market(home)
    yield from _channels(home)


def _folder(home: Home) -> Check:
    place = home.settings.home
    try:
        nearest = next(folder for folder in (place, *place.parents) if folder.exists())
        trial = nearest / f".{secrets.token_hex(8)}.tmp"
        trial.touch()
        trial.unlink()
        free = shutil.disk_usage(nearest).free
    except OSError as error:
        return Check("home", "Folder", "problem", f"It cannot be written: {error.strerror}.", _OWN_FOLDER)
    if (place / RESTORING).exists():
        ends = anywhere("Wait for it to end. If it was cut off, the next start of GTA-HDIS ends it.")
        return Check("home", "Folder", "problem", "A restore is under way, or was cut off.", ends)
    if free < _LOW_ROOM:
        return Check("home", "Folder", "warning", "Its disk has under 200 MB free.", anywhere("Free some room."))
    return Check("home", "Folder", "ok", "It can be written, and its disk has room.")


def _stores(home: Home) -> Iterator[Check]:
    """Each is checked page by page, and only then opened, which refuses a format that is too new."""
    settings = home.settings
    openers: dict[str, Callable[[], object]] = {
        "observations": home.store,
        "ledger": home.ledger,
        "feeds": home.feeds,
        "properties": PropertyStore(settings).changes,
        "quotes": lambda: QuoteBook(settings).quotes(""),
    }
    for name in (*_STORES, "notify/notifications"):
        path = settings.home / f"{name}.sqlite"
        if not os.path.lexists(path):
            continue
        try:
            with connect(path) as db:
                if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                    raise UserError(f"{path} is damaged.", RESTORE)
            openers.get(name, object)()
        except UserError as error:
            if str(path) in error.cause:  # else it is another store's fault
                cause = error.cause.replace(f"{settings.home}{os.sep}", "")
                yield Check("home", "Stores", "problem", cause, error.remedy)
        except (OSError, sqlite3.Error) as error:
            yield Check("home", "Stores", "problem", f"{path.name} cannot be read ({type(error).__name__}).", RESTORE)


def _policy(home: Home) -> Iterator[Check]:
    try:
        home.policy()
    except FAULTS:
        cure = Remedy("`hdis status` names the line. Correct it, or remove the file.", "See the line at fault.", "/")
        yield Check("home", "Policy", "problem", "Your own policy file cannot be used.", cure)


def _profiles(home: Home) -> Check:
    try:
        roster = home.roster()
    except FAULTS:
        cure = Remedy("`hdis decide --all` says why.", "See why.", "/buyers")
        return Check("home", "Profiles", "problem", "The buyers folder cannot be used.", cure)
    if faulty := sum(bool(file.error) for file in roster):
        cure = Remedy("`hdis decide --all` names each, and its mistake.", "See each one's mistake.", "/buyers")
        return Check("home", "Profiles", "problem", f"{faulty} of {len(roster)} cannot be read.", cure)
    return Check("home", "Profiles", "ok", "Each can be read.")


def _market(home: Home) -> Check:
    """For the GTA's condos, since what a buyer is looking for is theirs to tell."""
    usual = Profile()
    status = gather(home, usual.segment, usual.area)
    lacking = ", ".join(dict.fromkeys(SERIES[each.series].label for each in status.wanted))
    if not status.observations:
        first = Remedy("Run `hdis fetch`.", "Get the real data.", "/data")
        return Check("home", "Market data", "warning", "There is none yet, so there is no call.", first)
    if not status.ready:
        return Check("home", "Market data", "problem", "There is too little for a call.", _DATA)
    if lacking:
        return Check("home", "Market data", "warning", f"There is a call, but figures are lacking: {lacking}.", _DATA)
    if refused := len(status.refused_inbox) + len(status.refused_downloads):
        return Check("home", "Market data", "warning", f"There is a call. Files that were refused: {refused}.", _DATA)
    return Check("home", "Market data", "ok", f"It is up to date, and the call is about {status.month}.")


def _channels(home: Home) -> Iterator[Check]:
    see = Remedy("`hdis notify list` says why.", "See why.", "/notifications")
    try:
        channels = notify.listing(home, names={"": ""})
    except FAULTS:
        yield Check("home", "Notifications", "problem", "The channels cannot be read.", see)
        return
    if failing := sum(bool(channel.health.failure) for channel in channels):
        yield Check("home", "Notifications", "warning", f"Channels that are failing: {failing}.", see)
    elif channels and not notify.sender(home):
        cure = Remedy("Run `hdis web`. `hdis startup on` starts it whenever you log in.", "Start at login.", "/doctor")
        yield Check("home", "Notifications", "warning", "Nothing is running to send them.", cure)
    elif channels:
        yield Check("home", "Notifications", "ok", "They are being sent.")
