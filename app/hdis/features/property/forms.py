"""The forms of a property's pages. A page has several, so each field is named after its form: `sale-price`."""

from collections.abc import Callable, Iterable
from datetime import date

from hdis.features.property.action import Properties, Saved, edits, parse_cover, parse_finding, parse_sale
from hdis.features.property.value import read_sales
from hdis.web.posted import Form
from hdis_services.journey.words import fields
from hdis_services.journey.words.fields import Field
from hdis_shared.base.errors import UserError
from hdis_shared.base.user_input import FieldError
from hdis_shared.data.places import PLACES
from hdis_shared.mortgage.quote_parsing import QUOTE_FIELDS, parse_quote
from hdis_shared.property.deadlines import Moment

sale_key = edits.sale_key
NEW = (fields.PRICE, fields.PLACE, fields.KIND)
# The others are single buttons, which have no place to show a mistake.
WITH_FIELDS = {"agreement", "listing", "borrowing", "dates", "home", "sales", "sale", "loan", "cover", "finding"}
WITH_FIELDS |= {"certificate", "depart"}
LOAN = tuple(
    Field(
        key,
        each.label,
        "choice" if each.choices else "date" if key == "expires" else "text",
        each.help.rstrip("."),
        needed=each.required,
        choices=each.choices,
    )
    for key, each in QUOTE_FIELDS.items()
)


def shown(field: Field, value: object) -> str:
    """A stored value as its box holds it. Sent back unchanged, it is read as the same value."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case Moment():
            return value.day.isoformat()
        case date():
            return value.isoformat()
        case float() if field.key == "bedrooms" and value % 1 == 0.5:
            return f"{value // 1:.0f}+1"
        case float():
            return f"{value:,.12g}" if field.kind == "money" else f"{value:.12g}"
    return PLACES[str(value)].label if field.key == "place" else str(value)


class Sent:
    """One form's fields, by their own keys."""

    def __init__(self, form: Form) -> None:
        self.form, self.name, self.notes = form, form["form"], list[str]()

    def __getitem__(self, key: str) -> str:
        return self.form[f"{self.name}-{key}"]

    def values(self, known: Iterable[Field]) -> dict[str, str]:
        """Only those that the form has: one that is sent empty is removed."""
        keys = (field.key for field in known if f"{self.name}-{field.key}" in self.form.typed)
        return {key: f"{self[key]} {self[f'{key}-at']}".strip() for key in keys}

    def number(self) -> int:
        return int(text) if (text := self["number"][:9]).isdecimal() else 0

    def mistakes(self, error: UserError) -> dict[str, str]:
        """A mistake in a field of another form is told at the top of this one."""
        if not isinstance(error, FieldError):
            return {"all": str(error)}
        found = {f"{self.name}-{key}": why for key, why in error.by_field.items()}
        elsewhere = [
            f"{fields.LABELS.get(key, key)}: {why}"
            for key, why in error.by_field.items()
            if f"{self.name}-{key}" not in self.form.typed
        ]
        return found | ({"all": " ".join(elsewhere)} if elsewhere else {})

    def save(self, properties: Properties, token: str) -> Saved:
        if self.name == "loan":
            return properties.add_quotes(token, [parse_quote(self.values(LOAN))], self["prime"])
        if self.name == "drop_loan":
            return properties.drop_lender(token, self["name"])
        if self.name not in _EDITS:
            raise UserError("That form is not one of this page's. Load the page again.")
        return properties.change(token, _EDITS[self.name](self))


def _sales(sent: Sent) -> edits.Edit:
    sources = [(upload.content, upload.name) for upload in sent.form.files("sales-file")]
    pasted = sent.form.typed.get("sales-pasted", "")  # untrimmed, as its first heading may be an empty cell
    sources += [(pasted.encode(errors="replace"), "What you pasted")] if pasted.strip() else []
    if not sources:
        raise UserError("Paste some rows with their headings, or choose a file.")
    files = [read_sales(*source, sent["columns"].split(";"), sent["dates"]) for source in sources]
    sent.notes += [note for file in files for note in file.notes]
    return edits.add_sales([sale for file in files for sale in file.sales], replace=bool(sent["replace"]))


def _details(sent: Sent) -> edits.Edit:
    return edits.set_details(sent.values(fields.DETAILS))


_EDITS: dict[str, Callable[[Sent], edits.Edit]] = {
    **dict.fromkeys(("agreement", "listing", "borrowing", "dates", "home", "choose"), _details),
    "sales": _sales,
    "sale": lambda sent: edits.add_sales([parse_sale(sent.values(fields.SALE))], enough=False),
    "drop_sale": lambda sent: edits.drop_sale(sent["key"]),
    "drop_sales": lambda _: edits.add_sales([], replace=True),
    "cover": lambda sent: edits.add_insurance_quotes([parse_cover(sent.values(fields.COVER))]),
    "drop_cover": lambda sent: edits.drop_insurer(sent["name"]),
    "finding": lambda sent: edits.add_findings([parse_finding(sent.values(fields.FINDING))]),
    "settle": lambda sent: edits.settle_finding(sent.number(), settled=sent["settled"] == "yes"),
    "drop_finding": lambda sent: edits.drop_finding(sent.number()),
    "put_back": lambda sent: edits.put_back(sent.number()),
    "certificate": lambda sent: edits.answer_certificate(sent.values(fields.CERTIFICATE)),
    "tick": lambda sent: edits.tick([sent["task"]], done=sent["done"] == "yes"),
}
