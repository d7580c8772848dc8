"""A buyer's action as the page shows it, and whether it still holds."""

from pydantic import Field

from hdis_shared.base.frozen import Frozen
from hdis_shared.data.health import Data, SnapshotRef
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.decision import Action
from hdis_shared.stores.ledger import Record


class Standing(Frozen):
    recorded: bool = Field(description="False when the ledger has no decision, and this one was worked out to show.")
    out_of_date: tuple[str, ...] = Field(description="What has changed since the decision was recorded.")
    action_today: Action = Field(description="The action on today's data, profile and policy.")
    data_today: Data
    assessment: Assessment


def out_of_date(record: Record, now: Assessment, snapshot: SnapshotRef) -> tuple[str, ...]:
    """`now` is today's view of the market, and `snapshot` the observations behind it."""
    then = record.assessment
    grown = record.snapshot != snapshot or then.local != now.local
    newer = grown or (then.month, then.data.reopened_on) != (now.month, now.data.reopened_on)
    changes = {
        "newer data has arrived": newer,
        "the data has aged": not newer and _bands(then.data) != _bands(now.data),
        "the profile has changed": then.buyer.profile != now.buyer.profile,
        "the policy has changed": then.policy_hash != now.policy_hash,
    }
    return tuple(change for change, happened in changes.items() if happened)


def _bands(data: Data) -> dict[str, str]:
    return {state.series: state.band for state in data.freshness}
