"""What the page and the terminal say about invitations."""

from collections.abc import Sequence

from hdis.features.access.invitations import Invitation, Revoked
from hdis.features.access.passes import Pass
from hdis_shared.base import clock
from hdis_shared.base.formats import counted, day_name

ONLY_HERE = "This link opens only on the computer that runs the page."


def terms(invitation: Invitation) -> str:
    return (
        f"It works once, until {day_name(invitation.expires)}. "
        "Whoever uses it sees this buyer's numbers, so send it privately."
    )


def revoked(ended: Revoked) -> str:
    if not (ended.invitations or ended.sessions):
        return f"{ended.name}: there was no link or sign-in to end."
    counts = ((ended.invitations, "unused link"), (ended.sessions, "sign-in"))
    return f"{ended.name}: ended {' and '.join(counted(n, what) for n, what in counts if n)}. Their numbers are kept."


def standing(passes: Sequence[Pass]) -> str:
    links = [each.expires for each in passes if each.kind == "invitation"]
    said = [f"Signed in on {counted(len(passes) - len(links), 'device')}."] if len(passes) > len(links) else []
    if links:
        last_day = day_name(max(links).astimezone(clock.TORONTO))
        said.append(f"{counted(len(links), 'unused link')}, good until {last_day}.")
    return " ".join(said)
