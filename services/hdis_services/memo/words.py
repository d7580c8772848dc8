"""One issue of a memo, as it speaks of another."""

from hdis_shared.base.formats import day_name
from hdis_shared.model.memo import MemoRecord
from hdis_shared.wording.labels import ACTION_WORDS


def replaced(by: MemoRecord) -> str:
    return f"This memo was replaced on {day_name(by.as_of)} by one that says “{ACTION_WORDS[by.action]}”."


def replaces(earlier: MemoRecord, profile_hash: str, policy_hash: str) -> str:
    """The hashes are the new issue's. They tell a change of the buyer's own from one in the market."""
    cause = "The call has changed."
    if earlier.profile_hash not in (None, profile_hash):
        cause = "You changed your numbers."
    elif earlier.policy_hash not in (None, policy_hash):
        cause = "The rules were changed."
    return f"{cause} This replaces the memo of {day_name(earlier.as_of)}, which said “{ACTION_WORDS[earlier.action]}”."
