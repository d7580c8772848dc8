"""Your numbers: a buyer's profile as a form."""

from collections.abc import Mapping

from fastapi import Response

from hdis.features.buyers import action as buyers
from hdis.features.buyers import two_questions
from hdis.web.feature import page_router
from hdis.web.permission import BUYER
from hdis.web.posted import Posted
from hdis.web.visit import Visit, Visitor
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.buyers.keys import CONCERNS, GROUPS, KEYS, PLAN, described
from hdis_shared.buyers.parsing import TOTALS

router = page_router(BUYER)


@router.get("/numbers")
def numbers(visit: Visitor) -> Response:
    return _form(visit, 200, {}, buyers.mistakes_in(buyers.numbers_of(visit.file), {}))


@router.post("/numbers")
def save(visit: Visitor, form: Posted) -> Response:
    if form["id"] not in ("", visit.buyer_id):
        raise UserError("This form was opened for another buyer who had the same name. Nothing was saved.")
    sent = form.submission(KEYS)
    if sent.seen is None:
        sent = sent._replace(seen=buyers.numbers_of(visit.file).typed)
    sent = two_questions.answered(sent)
    if form["selling"] == "no":
        sent = sent._replace(typed={**sent.typed, "current_home_value": ""})
    try:
        if form["selling"] == "yes" and not {**(sent.seen or {}), **sent.typed}.get("current_home_value"):
            raise FieldError({"current_home_value": "Give a rough figure, or answer no to having a home to sell."})
        replaced = buyers.save_numbers(visit.home, visit.buyer_id, sent)
    except UserError as error:
        return _form(
            visit, 422, sent.changes, error.by_field if isinstance(error, FieldError) else {"all": error.cause}
        )
    gone = f" These no longer apply, and were removed. {described(replaced)}." if replaced else ""
    return visit.done(f"Your numbers are saved.{gone} {visit.record()}", "/")


def _form(visit: Visit, code: int, changes: Mapping[str, str], mistakes: Mapping[str, str]) -> Response:
    """It starts from the file as it is now, so a second try has seen every other edit."""
    now = buyers.numbers_of(visit.file)
    typed = now.typed | dict(changes)
    selling = bool(typed.get("current_home_value")) or "current_home_value" in mistakes
    # An answer is never hidden, apart from those about a home to sell, which go with the answer "no".
    hidden_from = {
        key: concern
        for key, concern in CONCERNS.items()
        if key not in mistakes and (not typed.get(key) or (selling and concern == "owner"))
    }
    return visit.render(
        "numbers",
        code,
        typed=typed | two_questions.stand_ins(typed) | {"selling": "yes" if selling else "no"},
        mistakes=mistakes,
        seen=now.typed,
        unreadable=now.unreadable,
        groups=[*GROUPS, PLAN] if any(key in typed for key in PLAN.more) else GROUPS,
        keys=KEYS,
        summed=[total for parts, total in TOTALS.items() if typed.get(parts)],
        concerns=hidden_from,
        unasked=two_questions.unasked(typed, mistakes),
        unknown=[name for name in now.typed if name not in KEYS],
    )
