"""One issue of a memo, as it speaks of another."""

from hdis_shared.base.formats import day_name
from hdis_shared.buyers.comparing import has_other_numbers
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.memo import MemoRecord
from hdis_shared.wording.labels import ACTION_WORDS


def replaced(by: MemoRecord) -> str:
    return f"This memo was replaced on {day_name(by.as_of)} by one that says “{ACTION_WORDS[by.action]}”."


def replaces(earlier: MemoRecord, profile: Profile, policy_hash: str) -> str:
    """The profile and policy are the new issue's. They tell a change of the buyer's own from one in the market."""
    cause = "The call has changed."
    if has_other_numbers(profile, earlier.profile_hash):
        cause = "You changed your numbers."
    elif earlier.policy_hash not in (None, policy_hash):
        cause = "The rules were changed."
    return f"{cause} This replaces the memo of {day_name(earlier.as_of)}, which said “{ACTION_WORDS[earlier.action]}”."
