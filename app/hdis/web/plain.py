"""The few words that only the page needs. What it shares with the memo and the terminal is in `hdis_shared.wording`."""

from datetime import datetime

from hdis_shared.base import clock
from hdis_shared.base.formats import day_name
from hdis_shared.data.series import Segment
from hdis_shared.model.decision import Action, is_buy
from hdis_shared.policy.schema import Component

SERVER_TROUBLE = "Something is wrong on the computer that runs this page. Tell whoever invited you."
SEGMENTS: dict[Segment, str] = {
    "condo": "Condos",
    "townhouse": "Townhouses",
    "freehold": "Freehold",
    "all": "All homes",
}
COMPONENTS: dict[Component, str] = {"PME": "Prices", "IS": "Pace", "SS": "Sales", "RPN": "Rates", "AR": "Payments"}
BREAKERS = {"closed": "Failing", "open": "Down; stored data is used", "half_open": "Down; about to be tried again"}


def tone(action: Action) -> str:
    """The three answers that the five actions come down to."""
    return "buy" if is_buy(action) else "prepare" if action == "PREPARE" else "wait"


def points(score: float) -> int:
    """A score from 0 to 1, out of 100."""
    return round(100 * score)


def moment(when: datetime) -> str:
    local = when.astimezone(clock.TORONTO)
    return f"{day_name(local)}, {local:%H:%M}"
