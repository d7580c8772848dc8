"""What must happen by when, once an offer is accepted."""

from datetime import date, datetime, time
from typing import Literal, get_args

from hdis_shared.base.clock import TORONTO
from hdis_shared.base.frozen import Frozen

DeadlineName = Literal[
    "deposit",
    "financing",
    "inspection",
    "status_certificate",
    "requisition",
    "insurance",
    "fhsa_withdrawal",
    "hbp_withdrawal",
    "funds",
    "closing",
]
DEADLINES: tuple[DeadlineName, ...] = get_args(DeadlineName)


class Moment(Frozen):
    """A day, with the hour in Toronto where the agreement gives one."""

    day: date
    at: time | None = None

    @property
    def value(self) -> date | datetime:
        return self.day if self.at is None else datetime.combine(self.day, self.at, TORONTO)

    def is_over(self, now: datetime) -> bool:
        return now > datetime.combine(self.day, self.at or time.max, TORONTO)


class Deadline(Frozen):
    name: DeadlineName
    due: Moment
    typed: bool = False  # copied from the agreement, not worked out
    skipped: tuple[str, ...] = ()  # holidays left out of the count
    done: bool = False


class Reminder(Frozen):
    """Fit to be public: it holds no address, no money and nothing that the buyer typed about the home."""

    buyer: str
    property: str  # a random token, since the name that a buyer gives a home is often its address
    deadline: DeadlineName
    due: date
    days_ahead: Literal[3, 1]
    days_left: int  # fewer than `days_ahead` if the date was entered late or the service was down
    sample: bool

    def key(self) -> str:
        """The same however often it is worked out. A deadline that moves is reminded of afresh."""
        return f"{self.property}:{self.deadline}:{self.due}:{self.days_ahead}"
