"""Letting one buyer in, and shutting them out again."""

from datetime import datetime

from hdis.features.access.passes import Passes, buyers_passes, end_access, end_all
from hdis.features.access.password import read_credentials
from hdis.home import Home
from hdis_shared.base import clock
from hdis_shared.base.errors import Remedy, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.buyers.profile import Profile
from hdis_shared.buyers.saving import save_profile
from hdis_shared.stores.enrolling import changing_buyers

PATH = "/invite"


class Invitation(Frozen):
    buyer: str
    name: str
    link: str
    expires: datetime


class Revoked(Frozen):
    buyer: str
    name: str
    invitations: int
    sessions: int


def invite(home: Home, buyer: str, site: str) -> Invitation:
    """`site` is the page's address as the buyer will type it. Earlier links stay good, so a couple can have two."""
    if not (credentials := read_credentials(home.settings)):
        raise UserError(
            "There is no password, so whoever opens the page sees every buyer.",
            Remedy("Set one with `hdis password`, then invite.", "Set a password first.", "/access"),
        )
    with changing_buyers(home.settings):
        file = home.profile_file(buyer)
        if not file.path.exists():  # or the first profile to be added, whoever's it is, could take this id
            save_profile(file.path, Profile())
    token, issued = Passes(home.settings, credentials.secret).issue("invitation", file.id)
    expires = issued.expires.astimezone(clock.TORONTO).replace(microsecond=0)
    return Invitation(buyer=file.id, name=file.label, link=f"{site}{PATH}/{token}", expires=expires)


def revoke(home: Home, buyer: str) -> Revoked:
    """Their links stop working, and they are signed out everywhere. It works while their profile is missing too."""
    passes = buyers_passes(home.settings)
    if buyer in passes and buyer not in home.buyer_ids():
        name = buyer
    else:
        file = home.profile_file(buyer)
        buyer, name = file.id, file.label
    kinds = [each.kind for each in passes.get(buyer, ())]
    end_access(home.settings, buyer)
    return Revoked(buyer=buyer, name=name, invitations=kinds.count("invitation"), sessions=kinds.count("session"))


def end_access_of_strangers(home: Home, restored: Home) -> None:
    """Before a restore. An id that it drops could be given out again, and one that it keeps may be someone else's."""
    try:
        before, after = ({(file.id, file.label) for file in each.roster()} for each in (home, restored))
        for buyer in set(buyers_passes(home.settings)) - {buyer for buyer, _ in before & after}:
            end_access(home.settings, buyer)
    except UserError:  # the home is too damaged to say who is who
        end_all(home.settings)
