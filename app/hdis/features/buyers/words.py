"""A line of the worklist in words, for the page and the terminal."""

from hdis.features.buyers.worklist import WorklistLine
from hdis_shared.base.formats import dollars
from hdis_shared.base.money import dollars_up
from hdis_shared.wording import call

TERMS = (
    "TRREB's and CREA's terms cover personal use of their figures. "
    "To use them for clients, an adviser needs their own permission from each."
)
THE_COPIES = "any copy of these that an upgrade, a restore or the services have kept"


def call_name(line: WorklistLine) -> str:
    return call.name(line.action, owner=line.selling) if line.action else "No call yet"


def limit(line: WorklistLine) -> str:
    if line.limit is not None:
        return dollars(line.limit)
    return "Not known" if line.action else ""


def shortfall(line: WorklistLine) -> str:
    if line.shortfall is not None:
        return dollars_up(line.shortfall) if line.shortfall else "None"
    return "Not known" if line.action else ""


def other_down(line: WorklistLine) -> str:
    return "" if line.other_down is None else f"with {dollars_up(line.other_down)} down"


def ready(line: WorklistLine) -> str:
    if line.ready_on:
        return f"{line.ready_on:%B %Y}"
    if line.shortfall == 0:
        return "Now" if line.financing == "passed" else "With another down payment"
    if line.financing == "failed":
        return "No date"
    return "Not known" if line.action else ""
