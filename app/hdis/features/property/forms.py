"""The forms of a property's pages. A page has several, so each field is named after its form: `sale-price`."""

from collections.abc import Callable, Mapping

from pydantic import BaseModel

from hdis.features.property.action import Properties, Saved, edits, parse_cover, parse_finding, parse_sale
from hdis.web.posted import Form
from hdis_services.journey import show_details
from hdis_services.journey.words import fields
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.forms.common import PRIME
from hdis_shared.forms.merging import Submission
from hdis_shared.forms.reading import Fields, show_values
from hdis_shared.mortgage.quote_parsing import QUOTE_FIELDS, parse_quote
from hdis_shared.property.field_kinds import DayAndHour
from hdis_shared.property.state import Details, Property

sale_key = edits.sale_key
_FIRST = ("lender", "rate", "term_years", "cash_back", "fees", "expires")
LOAN = {key: QUOTE_FIELDS[key] for key in _FIRST} | {"prime": PRIME.but(hint="Only a variable rate needs it.")}
SMALL_PRINT = {key: field for key, field in QUOTE_FIELDS.items() if key not in LOAN}
# The other forms are single buttons, which have no place to show a mistake.
WITH_FIELDS: dict[str, Fields] = {
    **dict.fromkeys(("new", "details", "borrowing", "home"), fields.NAMED),
    "sale": fields.SALE,
    "loan": QUOTE_FIELDS,
    "cover": fields.COVER,
    "finding": fields.FINDING,
    "certificate": fields.CERTIFICATE,
    "depart": {},
}


def shown(known: Fields, stored: BaseModel | Mapping[str, object]) -> dict[str, str]:
    if isinstance(stored, Property):
        return {"name": stored.id, **show_details(stored.details)}
    return show_details(stored) if isinstance(stored, Details) else show_values(known, stored)


def has_hour(field: object) -> bool:
    """Then a second box, named like `details-accepted-at`, holds that."""
    return isinstance(field, DayAndHour)


class Sent:
    """One form's fields, by their own keys."""

    def __init__(self, form: Form) -> None:
        self.form, self.name = form, form["form"]
        sent = form.submission(WITH_FIELDS.get(self.name, fields.CHOSEN), f"{self.name}-")
        typed = {key: f"{text} {self[f'{key}-at']}".strip() if text else "" for key, text in sent.typed.items()}
        self.submission: Submission = sent._replace(typed=typed)

    def __getitem__(self, key: str) -> str:
        return self.form[f"{self.name}-{key}"]

    def number(self) -> int:
        return int(text) if (text := self["number"][:9]).isdecimal() else 0

    def refused(self, error: UserError) -> dict[str, object]:
        """For showing it again. What was not edited is shown as it is now, or the next save would undo that."""
        unedited = self.submission.typed.keys() - self.submission.changes.keys()
        stale = {f"{self.name}-{key}{box}" for key in unedited for box in ("", "-at")}
        mistakes = error.by_field if isinstance(error, FieldError) else {}
        here = {f"{self.name}-{key}": why for key, why in mistakes.items() if f"{self.name}-{key}" in self.form.typed}
        rest = [
            f"{fields.LABELS.get(key, key)}: {why}" for key, why in mistakes.items() if f"{self.name}-{key}" not in here
        ]
        at_top = " ".join(rest) if mistakes else str(error)
        return {
            "typed": {name: text for name, text in self.form.typed.items() if name not in stale},
            "mistakes": here | ({"all": at_top} if at_top else {}),
        }

    def save(self, properties: Properties, token: str) -> Saved:
        if self.name == "loan":
            return properties.add_quotes(token, [parse_quote(self.submission.typed)], self["prime"])
        if self.name == "drop_loan":
            return properties.drop_lender(token, self["name"])
        if self.name == "loan_back":
            return properties.put_quotes_back(token, self.number())
        if self.name not in _EDITS:
            raise UserError("That form is not one of this page's. Load the page again.")
        return properties.change(token, _EDITS[self.name](self))


_EDITS: dict[str, Callable[[Sent], edits.Edit]] = {
    **dict.fromkeys(("details", "borrowing", "home", "choose"), lambda sent: edits.set_details(sent.submission)),
    "sale": lambda sent: edits.add_sales([parse_sale(sent.submission.typed)], enough=False),
    "drop_sale": lambda sent: edits.drop_sale(sent["key"]),
    "drop_sales": lambda _: edits.add_sales([], replace=True),
    "cover": lambda sent: edits.add_insurance_quotes([parse_cover(sent.submission.typed)]),
    "drop_cover": lambda sent: edits.drop_insurer(sent["name"]),
    "finding": lambda sent: edits.add_findings([parse_finding(sent.submission.typed)]),
    "settle": lambda sent: edits.settle_finding(sent.number(), settled=sent["settled"] == "yes"),
    "drop_finding": lambda sent: edits.drop_finding(sent.number()),
    "put_back": lambda sent: edits.put_back(sent.number()),
    "certificate": lambda sent: edits.answer_certificate(sent.submission),
    "tick": lambda sent: edits.tick([sent["task"]], done=sent["done"] == "yes"),
}
