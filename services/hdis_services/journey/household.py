"""The buyer's profile, as it applies to one home."""

from hdis_shared.buyers.profile import Profile
from hdis_shared.model.property import Details


def is_condo(details: Details, profile: Profile) -> bool:
    """Whether a condo corporation runs it. A home of no stated kind is of the kind that the buyer is looking for."""
    if details.home_type:
        return details.home_type in {"condo", "condo_townhouse"}
    segment = details.segment or profile.segment
    fee = profile.condo_fee if details.condo_fee is None else details.condo_fee
    return segment == "condo" or (segment == "townhouse" and bool(fee))
