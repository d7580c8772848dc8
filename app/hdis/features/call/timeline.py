"""The regret balance over time."""

from collections.abc import Sequence
from datetime import date

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.decision import Action, GuardName, Regret
from hdis_shared.model.week import Week
from hdis_shared.stores.ledger import Entry


class RegretPoint(Frozen):
    as_of: date
    week_ending: date
    month: str
    action: Action
    failed_guards: tuple[GuardName, ...]
    probability: float
    leverage: float
    p25: float
    regret: Regret

    @classmethod
    def of(cls, source: Assessment | Week) -> "RegretPoint":
        week = source if isinstance(source, Week) else Week.of(source)
        return cls(**dict(week), month=week.signals.month)


class Timeline(Frozen):
    sample: bool
    months: tuple[RegretPoint, ...] = Field(description="Each month as it was judged, for today's profile and policy.")
    weeks: tuple[RegretPoint, ...] = Field(description="The last decision recorded in each week.")
    changes: tuple[RegretPoint, ...] = Field(description="Each recorded decision that changed the action.")


def timeline(months: Sequence[RegretPoint], entries: Sequence[Entry], sample: bool) -> Timeline:
    weeks = {entry.week.week_ending: entry.week for entry in entries}
    return Timeline(
        sample=sample,
        months=tuple(months),
        weeks=tuple(RegretPoint.of(weeks[ending]) for ending in sorted(weeks)),
        changes=tuple(RegretPoint.of(entry.week) for entry in entries if entry.changed),
    )
