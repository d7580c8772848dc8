"""The buyer's profile, as it applies to one home."""

from hdis_shared.buyers.profile import Profile
from hdis_shared.data.places import PLACES
from hdis_shared.property.state import Details

_OWN = {"price", "place", "home_type", "segment", "condo_fee", "property_tax", "down_payment", "mortgage_rate"}


def profile_for(details: Details, profile: Profile) -> Profile:
    """What is known of this home replaces what the profile supposes of any home."""
    changes: dict[str, object] = {}
    if details.segment and (details.home_type or details.segment != profile.segment):
        profile = profile.for_kind(details.segment, details.home_type)
    if details.place and PLACES[details.place].parent:  # the GTA as a whole lies on both sides of the City's border
        changes |= {"area": PLACES[details.place].area, "in_toronto": None}
    if details.down_payment is not None:
        changes |= {"down_payment_pct": None}
    return profile.model_copy(update=changes | details.model_dump(include=_OWN, exclude_none=True))


def is_condo(details: Details, profile: Profile) -> bool:
    """Whether a condo corporation runs it. A home of no stated kind is of the kind that the buyer is looking for."""
    home = profile_for(details, profile)
    if home.home_type:
        return home.home_type in {"condo", "condo_townhouse"}
    return home.segment == "condo" or (home.segment == "townhouse" and home.condo_fee != 0)
