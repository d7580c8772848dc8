"""Public events to be told of, and a clock that a test moves."""

from datetime import date, datetime, timedelta

from hdis_shared import events
from hdis_shared.base import clock

FRIDAY = date(2026, 3, 6)


class Clock:
    def __init__(self, monkeypatch, day=FRIDAY):
        self.now = datetime(day.year, day.month, day.day, 9, tzinfo=clock.TORONTO)
        monkeypatch.setattr(clock, "now", lambda: self.now)

    def advance(self, **span):
        self.now += timedelta(**span)


def change(run=1, buyer="default", action="PREPARE", previous="WAIT", **more):
    fields = {
        "store": "s",
        "run": run,
        "sample": False,
        "buyer": buyer,
        "sequence": run,
        "row": 6,
        "as_of": FRIDAY,
        "action": action,
        "table_action": action,
        "previous": previous,
        "failed_guards": (),
        "confidence": "low",
        "reasons": ("Because.",),
        "month": "2026-01",
        "segment": "condo",
        "area": "gta",
        "policy_hash": "h",
    }
    return events.DecisionChanged(**fields | more)


def alert(run=1, buyer="default"):
    return events.follow(change(run, buyer), events.AlertRaised, alert="inventory_flat", message="Inventory is flat.")
