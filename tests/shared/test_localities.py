import pytest

from hdis_shared.base.errors import UserError
from hdis_shared.data.places import find_locality


@pytest.mark.parametrize(
    ("typed", "place", "community", "districts"),
    [
        ("C1", "c01", None, 1),
        ("Toronto C11 (Leaside)", "c11", None, 1),
        ("leaside", "c11", "Leaside", 1),
        ("Leaside, Toronto, ON", "c11", "Leaside", 1),
        ("etobicoke", "toronto_west", "Etobicoke", 5),
        ("North York", "toronto", "North York", 8),
        ("Scarborough, ON", "toronto_east", "Scarborough", 8),
        ("Waterfront Communities C1", "c01", "Waterfront Communities C1", 1),
        ("Fletcher's Meadow, Brampton", "brampton", "Fletcher's Meadow", 1),
        ("Mississauga (Cooksville)", "mississauga", "Cooksville", 1),
        ("Downtown, Brampton", "brampton", "Downtown", 1),
    ],
)
def test_a_home_may_be_in_a_community_or_a_borough(typed, place, community, districts):
    found = find_locality(typed)
    assert (found.place.id, found.community, len(found.leaves)) == (place, community, districts)
    assert find_locality(found.label) == found


def test_a_slip_gets_the_nearest_name():
    with pytest.raises(UserError, match="Did you mean 'Etobicoke'"):
        find_locality("Etobicok")
