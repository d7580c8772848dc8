"""Your numbers: a buyer's profile as a form."""

from collections.abc import Mapping

from fastapi import Response
from pydantic import TypeAdapter, ValidationError

from hdis.features.buyers import action as buyers
from hdis.web.feature import Entry, page_router
from hdis.web.posted import Form, Posted
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.buyers.keys import GROUPS, KEYS, Concern, concerns_of
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.data.places import PLACES

router = page_router()
NAV = [Entry("Your numbers", "/numbers", "Your purchase", 10)]
_SEEN = TypeAdapter(dict[str, str])


@router.get("/numbers")
def numbers(visit: Visitor) -> Response:
    now = buyers.numbers_of(visit.file)
    try:
        parse_profile(now.written)
    except FieldError as error:
        return _form(visit, 200, now, {}, error.by_field)
    return _form(visit, 200, now, {}, {})


@router.post("/numbers")
def save(visit: Visitor, form: Posted) -> Response:
    seen = _seen(form) if "seen" in form.typed else buyers.numbers_of(visit.file).typed
    changes = _changes(form, seen)
    if form["id"] not in ("", visit.buyer_id):
        raise UserError("This form was opened for another buyer who had the same name. Nothing was saved.")
    try:
        if form["selling"] == "yes" and not (seen | changes).get("current_home_value"):
            raise FieldError({"current_home_value": "Give a rough figure, or answer no to having a home to sell."})
        buyers.save_numbers(visit.home, visit.buyer_id, changes, seen)
    except UserError as error:
        mistakes = error.by_field if isinstance(error, FieldError) else {"all": str(error)}
        return _form(visit, 422, buyers.numbers_of(visit.file), changes, mistakes)
    return visit.done(f"Your numbers are saved. {visit.record()}", "/")


def _seen(form: Form) -> dict[str, str]:
    try:
        return _SEEN.validate_json(form["seen"])
    except ValidationError as error:
        raise UserError("The form arrived damaged, so nothing was saved. Open it again.") from error


def _changes(form: Form, seen: Mapping[str, str]) -> dict[str, str]:
    """What this person altered. An answer to a question that has stopped applying to them is cleared."""
    typed = {**seen, **{key: form[key] for key in (*KEYS, *seen) if key in form.typed}}
    if form["selling"] == "no":
        typed["current_home_value"] = ""
    before, now = _concerns(seen), _concerns(typed, selling=form["selling"] == "yes")
    for name, key in KEYS.items():
        if key.concerns not in now and (key.concerns in before or ("seen" in form.typed and name not in seen)):
            typed[name] = ""
    return {key: text for key, text in typed.items() if text != seen.get(key, "")}


def _concerns(typed: Mapping[str, str], *, selling: bool = False) -> set[Concern]:
    """As the style sheet sees them: from the answers that decide, and not from the answers that follow."""
    return concerns_of({**typed, "first_time_share": "", **({"current_home_value": "1"} if selling else {})})


def _form(
    visit: Visit, code: int, now: buyers.Numbers, changes: Mapping[str, str], mistakes: Mapping[str, str]
) -> Response:
    """It starts from the file as it is now, so a second try has seen every other edit."""
    seen = now.typed
    typed = seen | dict(changes)
    selling = bool(typed.get("current_home_value")) or "current_home_value" in mistakes
    held = _concerns(seen)
    return visit.render(
        "numbers",
        code,
        typed=typed | {"selling": "yes" if selling else "no"},
        mistakes=mistakes,
        seen=_SEEN.dump_json(seen).decode(),
        unreadable=now.unreadable,
        groups={title: {n: key for n, key in KEYS.items() if key.group == group} for group, title in GROUPS.items()},
        unknown=[name for name in seen if name not in KEYS],
        always_shown={name for name, key in KEYS.items() if name in seen and key.concerns not in held} | set(mistakes),
        places=[place.label for place in PLACES.values()],
    )
