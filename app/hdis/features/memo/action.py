"""Today's memo on demand, for one buyer or for all. Nothing here is recorded or filed."""

import io
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from typing import Literal
from zipfile import ZipFile, ZipInfo

from hdis.features.call.decide import DecisionRequest, Situation
from hdis.features.call.decide_all import TODAY, assess_all
from hdis.home import Home
from hdis_services.decision import after
from hdis_services.memo import Memo, compose, narrate, no_decision, render
from hdis_shared.base.dates import week_ending
from hdis_shared.base.errors import NotEnoughDataError, UserError
from hdis_shared.base.text import printable
from hdis_shared.buyers.profile import Buyer
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.memo import MemoFormat, memo_file_name
from hdis_shared.model.week import Week

MEDIA_TYPES = {
    "md": "text/plain",
    "html": "text/html",
    "pdf": "application/pdf",
    "json": "application/json",
    "zip": "application/zip",
}
LEFT_OUT = "LEFT-OUT.txt"


@dataclass(frozen=True)
class Document:
    content: bytes
    name: str
    media_type: str
    left_out: tuple[str, ...] = ()  # of a zip: each buyer who has no memo in it, and why


def todays_memo(case: Situation, state: Assessment | None = None) -> Memo:
    """Given the assessment, rules word it. Otherwise a configured language model may help."""
    narration = None
    if state is None:
        state = case.assess(consult=True)
        narration = narrate(state, case.settings)
    if case.live and (last := case.home.ledger().newest(case.buyer.id)):
        state = after(last.assessment.rules, state)  # as it would be recorded
    return compose(state, _earlier_weeks(case), case.policy, narration=narration)


def no_decision_page(case: Situation, error: NotEnoughDataError) -> Memo:
    return no_decision(str(error), case.buyer, case.as_of, case.policy, sample=case.settings.sample)


def as_document(case: Situation, memo: Memo, kind: MemoFormat | Literal["json"]) -> Document:
    content = f"{memo.model_dump_json(indent=2)}\n".encode() if kind == "json" else render(memo, kind)
    name = memo_file_name(called(case.buyer), f"as-of-{case.as_of}", kind, sample=case.settings.sample)
    return Document(content, name, MEDIA_TYPES[kind])


def all_pdfs(home: Home, request: DecisionRequest = TODAY) -> Document:
    """One zip, worded by rules. A buyer with no memo is named in it, so that no one goes missing unseen."""
    outcomes = assess_all(home, request)
    files: dict[str, bytes] = {}
    for outcome in outcomes:
        if outcome.assessment:
            pdf = as_document(outcome.case, todays_memo(outcome.case, outcome.assessment), "pdf")
            files[_unused(pdf.name, files)] = pdf.content
    if not files:
        raise UserError(str(outcomes[0].problem))
    left_out = tuple(printable(f"{each.who.name}: {each.problem}") for each in outcomes if each.problem)
    if left_out:
        files[LEFT_OUT] = "\n".join(["There is no memo for these buyers.", *left_out, ""]).encode()
    day, packed = outcomes[0].case.as_of, io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name, (max(day.year, 1980), day.month, day.day, 0, 0, 0)), content)
    name = memo_file_name("all buyers", f"as-of-{day}", "zip", sample=home.settings.sample)
    return Document(packed.getvalue(), name, MEDIA_TYPES["zip"], left_out)


def called(buyer: Buyer) -> str:
    """Whose memo it is, for a file's name."""
    return buyer.profile.name or ("" if buyer.id == "default" else buyer.id)


def _earlier_weeks(case: Situation) -> list[Week]:
    """Those on record. With none, last week is worked out, so that there is always something to compare with."""
    if case.live and (weeks := case.home.ledger().weeks(case.buyer.id, case.as_of)):
        return weeks
    with suppress(UserError):  # the history does not reach back that far
        return [Week.of(case.pipeline.assess(case.buyer, week_ending(case.as_of) - timedelta(weeks=1)))]
    return []


def _unused(name: str, taken: dict[str, bytes]) -> str:
    """Two buyers can share a name, and Windows and macOS ignore its case."""
    used = {each.casefold() for each in taken}
    names = (name if n == 1 else name.replace(".", f"-{n}.") for n in count(1))
    return next(each for each in names if each.casefold() not in used)
