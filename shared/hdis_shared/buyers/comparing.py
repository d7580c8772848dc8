"""Whether a buyer's numbers are those of an earlier decision. A name is not one of them."""

from hdis_shared.buyers.profile import Profile


def numbers_hash(profile: Profile) -> str:
    return profile.model_copy(update={"name": None}).hash


def has_other_numbers(profile: Profile, recorded: str | None) -> bool:
    """Earlier releases recorded the hash of the whole profile, or none."""
    return recorded not in (None, numbers_hash(profile), profile.hash)
