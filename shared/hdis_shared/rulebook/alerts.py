"""The three market alerts. Each fires on its edge, and never because data went stale or came back."""

from datetime import date

from hdis_shared.base.frozen import Frozen
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.decision import Alert
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook


class AlertState(Frozen):
    """Which conditions held when the data was last fit to say."""

    market: str
    month: str
    lit: tuple[Alert, ...]
    raised_on: dict[Alert, date]


def edges(state: Assessment, before: AlertState | None, policy: Policy) -> tuple[AlertState | None, list[Alert]]:
    """The state to remember, and the alerts to raise."""
    if state.data.blocks_buy:
        return before, []
    holds = rulebook(policy).alerts(state)
    # Other rules read the market otherwise, so a change of rules fires nothing. Release 1 wrote no number.
    market = f"{state.area}/{state.segment}/{state.rules}".removesuffix("/1")
    raised: list[Alert] = []
    if before and before.market == market:
        raised = [alert for alert, on in holds.items() if on and alert not in before.lit]
        # Points lost to a left-out series are not a move of the market, so their return is no edge.
        if state.data.left_out and before.month == state.month and "plateau_reached" in before.lit:
            holds["plateau_reached"] = True
    lit = tuple(alert for alert, on in holds.items() if on)
    raised_on = (before.raised_on if before else {}) | dict.fromkeys(raised, state.as_of)
    return AlertState(market=market, month=state.month, lit=lit, raised_on=raised_on), raised
