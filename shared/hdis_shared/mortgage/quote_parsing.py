"""A lender's quote from values that a person typed, in a file or a form."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.base.text import plain_words
from hdis_shared.base.toml_file import read_content
from hdis_shared.forms import grammar
from hdis_shared.forms.common import RATE
from hdis_shared.forms.fields import Choice, Day, Dollars, DollarsOrShare, Field, Number, Percent, Share, Text
from hdis_shared.forms.reading import Fields, read_values, show_values
from hdis_shared.forms.table_files import read_tables
from hdis_shared.mortgage.quotes import MAX_QUOTES, Frequency, LoanQuote

_PRIME = re.compile(r"p(?:rime)?(?: rate)?(?: ?(?P<sign>[-+]|minus|less|plus) ?(?P<spread>.+))?")
_SPREAD = Percent("Points over or under prime", example="0.9", most=15)
_PENALTY_SIZE = DollarsOrShare("Penalty", example="2.75%", most=500_000, most_percent=20, smallest=100)
_PENALTY_KIND = Choice(
    "Penalty",
    choices={kind: kind for kind in ("three-months", "differential", "posted", "none")},
    spellings={
        "three-months": "(3|three)months?(interest)?",
        "differential": "(standard|fair)?ird|standard|(interest)?ratedifferential",
        "posted": "posted(rate)?(ird)?|irdposted|(big)?bank",
        "none": "open",
    },
)


class Rate(NamedTuple):
    rate: float  # for a variable one, what is added to prime
    variable: bool = False


class _FixedOrVariable(Field):
    def parse(self, value: object) -> Rate:
        if found := _PRIME.fullmatch(plain_words(str(value))):
            spread = _SPREAD.read(found["spread"] or 0)
            return Rate(spread if found["sign"] in {None, "+", "plus"} else -spread, variable=True)
        try:
            return Rate(RATE.read(value))
        except UserError as error:
            raise UserError(f"{error} For a variable rate, write it like prime - 0.9.") from error

    def text(self, value: Rate) -> str:
        points = _SPREAD.show(abs(value.rate))
        return f"prime {'-' if value.rate < 0 else '+'} {points}" if value.variable else points


class _Penalty(Field):
    def parse(self, value: object) -> Any:
        sized = grammar.is_percent(value) or re.fullmatch(r"[$\d., ]+k?", str(value))
        try:
            return (_PENALTY_SIZE if sized else _PENALTY_KIND).read(value)
        except UserError as error:
            raise UserError(f"{error} Write three-months, a share of the balance like 2.75%, or dollars.") from error

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else _PENALTY_SIZE.show(value)

    @property
    def suggestions(self) -> list[str]:
        return list(_PENALTY_KIND.choices)


FREQUENCY_LABELS: dict[Frequency, str] = {
    "monthly": "monthly",
    "semi-monthly": "twice a month",
    "biweekly": "every two weeks",
    "accelerated-biweekly": "every two weeks, accelerated",
    "weekly": "weekly",
    "accelerated-weekly": "weekly, accelerated",
}
# fmt: off
QUOTE_FIELDS: Fields = {
    "lender": Text("Lender", "Any name that tells this quote from the others.", longest=60, needed=True),
    "rate": _FixedOrVariable("Rate", "Like 4.19, or prime - 0.9 for a variable rate.", needed=True),
    "term_years": Number(
        "Term, in years", "How long until it renews, like 5.",
        example="5", period="year", least=0.5, most=25, needed=True),
    "cash_back": DollarsOrShare(
        "Cash back", "In dollars, or a share of the loan like 1%.", most=500_000, most_percent=10),
    "fees": Dollars("Fees", "The lender's and the broker's, in dollars.", most=500_000),
    "expires": Day("Rate held until", "The last day that the lender holds it."),
    "frequency": Choice(
        "Payments", "Left out, they are monthly.", choices=FREQUENCY_LABELS,
        spellings={
            "monthly": "month", "weekly": "week", "biweekly": "every2weeks|fortnightly",
            "accelerated-biweekly": "biweeklyaccelerated|rapidbiweekly", "accelerated-weekly": "rapidweekly"}),
    "compounding": Choice(
        "Compounding", "Left out, it is half-yearly for a fixed rate and monthly for a variable one.",
        choices={"half-yearly": "half-yearly", "monthly": "monthly"},
        spellings={"half-yearly": "semiannual(ly)?|twiceayear", "monthly": "month"}),
    "penalty": _Penalty(
        "Penalty for leaving",
        "Three-months, differential, posted, none, or a share of the balance like 2.75%. Left out, the usual one."),
    "posted_rate": RATE.but(
        label="Posted rate", hint="A big bank's advertised rate for this term. Its penalty is worked out from it."),
    "comparison_rate": RATE.but(
        label="Its rate for a shorter term",
        hint="For about the time you might have left, such as two years. At a big bank, the posted one."),
    "clawback": Choice(
        "Cash back owed if you leave", "Left out, it goes by the time left.",
        choices={"time-left": "by the time left", "full": "all of it", "none": "none of it"},
        spellings={"time-left": "prorata|prorated", "full": "all|infull", "none": "no"}),
}
# fmt: on


def parse_quote(values: Mapping[str, object]) -> LoanQuote:
    """An empty value counts as left out. A `FieldError` has every mistake at once, by field."""
    read = {key: value for key, value in read_values(QUOTE_FIELDS, values).items() if value is not None}
    read |= read["rate"]._asdict() | {"term_years": round(12 * read["term_years"]) / 12}
    if isinstance(read.get("cash_back"), Share):
        read["cash_back_pct"] = read.pop("cash_back").percent
    if isinstance(size := read.get("penalty"), Share):
        read |= {"penalty": "share", "penalty_size": size.percent}
    elif isinstance(size, float):
        read |= {"penalty": "amount", "penalty_size": size}
    if size == "posted" and "posted_rate" not in read:
        raise FieldError({"posted_rate": "A penalty on posted rates needs the lender's posted rate for this term."})
    if not read["variable"] and read.get("posted_rate", read["rate"]) < read["rate"]:
        why = "It is below the quote's own rate. A posted rate is the higher one, before the discount."
        raise FieldError({"posted_rate": why})
    usual = {"penalty": "posted" if "posted_rate" in read else "differential"}
    if read["variable"]:
        usual = {"penalty": "three-months", "compounding": "monthly"}
    return LoanQuote.model_validate(usual | read)


def show_quote(quote: LoanQuote) -> dict[str, str]:
    """What to type for this quote."""
    sizes = {"share": Share(percent=quote.penalty_size), "amount": quote.penalty_size}
    values = dict(quote) | {
        "rate": Rate(quote.rate, quote.variable),
        "cash_back": Share(percent=quote.cash_back_pct) if quote.cash_back_pct else quote.cash_back or None,
        "fees": quote.fees or None,
        "penalty": sizes.get(quote.penalty, quote.penalty),
    }
    return show_values(QUOTE_FIELDS, values)


def load_quotes(path: Path) -> list[LoanQuote]:
    """The `[[quote]]` tables of a TOML file, in order."""
    return read_quotes(read_content(path), str(path))


def read_quotes(content: bytes, name: str) -> list[LoanQuote]:
    """The same from an upload. `name` is what messages call it."""
    return read_tables(content, name, {"quote": parse_quote}, MAX_QUOTES)["quote"]
