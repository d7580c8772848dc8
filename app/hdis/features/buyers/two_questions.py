"""Where, and what kind of home: two boxes that also stand for a profile's `area`, `segment` and `in_toronto`."""

from collections.abc import Mapping
from typing import Any

from hdis_shared.buyers.keys import KEYS
from hdis_shared.data.places import HOME_TYPES
from hdis_shared.data.series import AREAS, SEGMENT_LABELS
from hdis_shared.forms.merging import Submission

_BROADER = {"place": "area", "home_type": "segment"}
_SHOWN_AS: dict[str, Mapping[Any, str]] = {
    "area": {area: KEYS["place"].show(area) for area in AREAS},
    "segment": {segment: segment if segment in HOME_TYPES else label for segment, label in SEGMENT_LABELS.items()},
}


def stand_ins(typed: Mapping[str, str]) -> dict[str, str]:
    """What an empty box shows of the broader answer that is in force."""
    return {
        key: shown
        for key, broader in _BROADER.items()
        if not typed.get(key) and (shown := _SHOWN_AS[broader].get(typed.get(broader, "")))
    }


def unasked(typed: Mapping[str, str], mistakes: Mapping[str, str]) -> set[str]:
    """The keys with no box of their own. One that is at fault has its box, and so has an answer nothing else shows."""
    where = typed.get("place") or stand_ins(typed).get("place")
    keys = set(_BROADER.values())
    if not typed.get("in_toronto") or (_in_or_out(typed) and where != _SHOWN_AS["area"]["gta"]):
        keys.add("in_toronto")
    return keys - set(mistakes)


def _in_or_out(typed: Mapping[str, str]) -> bool:
    """Whether the place or the area already says on which side of the City's border the home lies."""
    area = typed.get("area")
    return bool(typed.get("place") or (area and (area == "toronto") == (typed["in_toronto"] == "yes")))


def answered(sent: Submission) -> Submission:
    """A stand-in that comes back as it was shown is no change. A box that was emptied takes its broader answer too."""
    seen, typed = sent.seen or {}, dict(sent.typed)
    shown = {**seen, **stand_ins(seen)}
    for key, broader in _BROADER.items():
        if key in typed and shown.get(key):
            if not typed[key].strip():
                typed.setdefault(broader, "")
            elif typed[key] == shown[key]:
                typed[key] = seen.get(key, "")
    return sent._replace(typed=typed)
