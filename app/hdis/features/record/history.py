"""The ledger as a buyer reads it, with the times they went against it."""

from collections.abc import Sequence
from datetime import date

from hdis.features.record.recorded import find
from hdis_shared.base.errors import UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.data.series import Area, Segment
from hdis_shared.model.decision import Action, GuardName
from hdis_shared.model.market import Level
from hdis_shared.model.turn import TurnState
from hdis_shared.policy.schema import RulebookNumber
from hdis_shared.stores.ledger import Departure, Entry


class Departed(Frozen):
    day: date
    did: str
    why: str


class HistoryLine(Frozen):
    entry: int
    as_of: date
    buyer: str
    sample: bool
    segment: Segment
    area: Area
    month: str
    action: Action
    changed: bool  # from this buyer's last; their first counts
    row: int
    table_action: Action
    failed_guards: tuple[GuardName, ...]
    confidence: Level
    probability: float
    leverage: float
    stale: tuple[str, ...]
    supply_known: bool
    policy_hash: str
    rules: RulebookNumber
    turn: TurnState | None  # None under policy 1
    departures: tuple[Departed, ...]


def history(entries: Sequence[Entry], departures: Sequence[Departure]) -> list[HistoryLine]:
    return [
        HistoryLine.model_validate(
            dict(entry.week)
            | dict(entry.call)
            | {"entry": entry.id, "changed": entry.changed, "turn": entry.week.turn and entry.week.turn.state}
            | {"supply_known": entry.week.signals.supply_known}
            | {"departures": [departure._asdict() for departure in departures if departure.entry == entry.id]}
        )
        for entry in entries
    ]


def advice_in_force(entries: Sequence[Entry], day: date, number: int | None) -> Entry:
    """The entry that a buyer acting on `day` went against."""
    if number is not None:
        entries = [find(entries, number)]
    buyers = sorted({entry.call.buyer for entry in entries})
    if len(buyers) > 1:
        raise UserError(f"The ledger holds several buyers. Choose one with --buyer: {', '.join(buyers)}.")
    given = [entry for entry in entries if entry.call.as_of <= day]
    if not given:
        first = entries[0]
        raise UserError(f"{day} is before the advice of entry {first.id}, given on {first.call.as_of}. Check --on.")
    return given[-1]
