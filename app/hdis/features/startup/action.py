"""Turning the start at login on and off."""

import os
import sys
from pathlib import Path
from typing import Literal

from hdis.features.startup import entries
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import Remedy, UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest

StartupState = Literal["on", "off", "outdated"]
RENEW = Remedy("Run `hdis startup on` to start this one instead.", "Turn it on again.", "/doctor#startup")
STATES: dict[StartupState, str] = {
    "on": "GTA-HDIS starts by itself when you log in to this computer.",
    "off": "GTA-HDIS does not start by itself, so reminders wait until you start it.",
    "outdated": "What starts when you log in is another copy of GTA-HDIS or of your data, which may be gone.",
}
_NOT_CARRIED = ("HDIS_LLM_", "HDIS_NATS_", "HDIS_SAMPLE")  # the first two can hold secrets


def is_offered(settings: Settings) -> bool:
    """Not for the sample, and not where compose or `hdis up` runs the page."""
    return not (settings.sample or os.environ.get("HDIS_NATS_URL", "").strip())


def state(settings: Settings) -> StartupState:
    try:
        written = entries.place().read_bytes()
    except OSError:
        return "off"
    return "on" if _mark(settings).encode() in written else "outdated"


def turn_on(settings: Settings, address: tuple[str, int] | None = None) -> None:
    """The page will start as it would now: on this home, at this address, and with the HDIS_ variables that are set."""
    if not is_offered(settings):
        raise UserError("Only the page by itself, on real data, can start at login: not the sample or the services.")
    if any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents):
        raise UserError(
            "This copy of GTA-HDIS is a passing one, and reminders would stop when uv's cache is emptied. "
            "Install it to keep, as the manual's Installing page shows, and turn this on from that copy.",
            Remedy("The command is `uv tool install`."),
        )
    ours = {name: value for name, value in os.environ.items() if name.startswith("HDIS_")}
    variables = {name: value for name, value in ours.items() if not name.startswith(_NOT_CARRIED)}
    variables |= {"HDIS_HOME": str(settings.root), "HDIS_LOGIN_MARK": _mark(settings)}
    if address:
        variables |= {"HDIS_WEB_HOST": address[0], "HDIS_WEB_PORT": str(address[1])}
    if settings.named_policy:
        variables["HDIS_POLICY"] = str(settings.named_policy.expanduser().absolute())
    command, place = [sys.executable, "-P", "-m", "hdis", "web", "--no-open"], entries.place()
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        write_whole(place, entries.entry(command, variables), private=True)
    except ValueError:
        raise UserError("A folder's name or an HDIS_ variable has a quote or a line break. Rename it.") from None
    except OSError as error:
        raise UserError(f"Cannot write {place}: {error.strerror}. Check who owns its folder.") from error


def turn_off() -> None:
    """A page that is running goes on."""
    try:
        entries.place().unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot remove {entries.place()}: {error.strerror}. Delete it yourself.") from error


def _mark(settings: Settings) -> str:
    """Tells whose entry it is, in letters that no system's quoting changes."""
    return digest(ascii((sys.prefix, str(settings.root))).encode())[:16]
