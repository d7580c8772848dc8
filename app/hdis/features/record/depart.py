"""Records that a buyer acted against the advice, and why."""

from datetime import date
from typing import NamedTuple

from hdis.features.record import recorded
from hdis.features.record.history import advice_in_force
from hdis.home import Home
from hdis_shared.base import clock
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import valid_text
from hdis_shared.events import Call
from hdis_shared.stores.ledger import Departure

MOST_CHARACTERS = 2_000


class Noted(NamedTuple):
    departure: Departure
    call: Call  # the advice that it went against
    known: bool  # the same note was there already, and is kept once


def depart(
    home: Home, did: str, why: str, *, buyer: str | None = None, day: date | None = None, entry: int | None = None
) -> Noted:
    """By default, against the advice in force today. The note can never be changed or removed."""
    did, why, today = _words(did, "What you did"), _words(why, "Your reason"), clock.today()
    day = day or today
    if day > today:
        raise UserError(f"{day} is in the future. Record it once you have acted.")
    ledger = home.ledger()
    if home.only and not ledger.latest(home.only):  # the errors below name other buyers
        raise UserError("No call has been recorded for you yet, so there is nothing to note this beside.")
    entries = recorded.entries_of(ledger, buyer)
    if not entries:
        raise UserError(recorded.nothing_recorded(home.settings))
    advice = advice_in_force(entries, day, entry)
    departure = Departure(advice.id, day, did, why)
    known = departure in ledger.departures()
    if not known:
        ledger.add_departure(departure)
    return Noted(departure, advice.call, known)


def _words(text: str, what: str) -> str:
    text = valid_text(text.strip())
    if not text:
        raise UserError(f"{what} is needed, and it is empty. Say it in a few words.")
    if len(text) > MOST_CHARACTERS:
        raise UserError(f"{what} is over {MOST_CHARACTERS:,} characters long. Shorten it.")
    return text
