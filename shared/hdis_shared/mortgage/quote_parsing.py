"""A lender's quote from values that a person typed, in a file or a form."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hdis_shared.base.errors import FieldError, UserError, nearest, quoted
from hdis_shared.base.text import plain_words, printable
from hdis_shared.base.toml_file import parse_toml, read_toml
from hdis_shared.base.user_input import parse_date, parse_number
from hdis_shared.buyers.parsing import is_share, parse_value
from hdis_shared.mortgage.quotes import MAX_QUOTES, Clawback, Compounding, Frequency, LoanQuote, PenaltyKind

T = TypeVar("T", bound=str)

MAX_LENDER = 60  # characters

_PRIME = re.compile(r"p(?:rime)?(?: rate)?(?: ?(?P<sign>[-+]|minus|less|plus) ?(?P<spread>.+))?")
# Each choice's other spellings, without their spaces and punctuation.
_FREQUENCIES: dict[Frequency, str] = {
    "monthly": "month",
    "semi-monthly": "twiceamonth",
    "biweekly": "everytwoweeks|every2weeks|fortnightly",
    "accelerated-biweekly": "biweeklyaccelerated|rapidbiweekly",
    "weekly": "week",
    "accelerated-weekly": "weeklyaccelerated|rapidweekly",
}
_COMPOUNDINGS: dict[Compounding, str] = {"half-yearly": "semiannual(ly)?|twiceayear", "monthly": "month"}
_PENALTIES: dict[PenaltyKind, str] = {
    "three-months": "(3|three)months?(interest)?",
    "differential": "(standard|fair)?ird|standard|(interest)?ratedifferential",
    "posted": "posted(rate)?(ird)?|irdposted|(big)?bank",
    "none": "open",
}
_CLAWBACKS: dict[Clawback, str] = {"time-left": "prorata|prorated", "full": "all|infull", "none": "no"}


class QuoteField(NamedTuple):
    label: str
    help: str
    read: Callable[[object], Mapping[str, object]]  # gives fields of LoanQuote
    choices: Mapping[Any, str] = {}  # value: its label
    required: bool = False


def _choose(value: object, choices: Mapping[T, str], other: str = "") -> T:
    bare = re.sub(r"[\W_]", "", plain_words(str(value)))
    for choice, spellings in choices.items():
        if re.fullmatch(f"{choice.replace('-', '')}|{spellings}", bare):
            return choice
    raise UserError(f"{quoted(value)} is not one of its choices. Write one of: {', '.join(choices)}{other}.")


def parse_frequency(value: object) -> Frequency:
    return _choose(value, _FREQUENCIES)


def parse_rate(value: object) -> float:
    return float(parse_value("mortgage_rate", value))


def _within(value: object, unit: str, most: float, what: str) -> float:
    if not 0 <= (number := parse_number(value, unit)) <= most:
        limit = f"${most:,.0f}" if unit == "$" else f"{most:g}%"
        raise UserError(f"{quoted(value)} is not possible. Give {what}, from 0 to {limit}.")
    return number


def _lender(value: object) -> Mapping[str, object]:
    if len(name := " ".join(printable(str(value)).split())) > MAX_LENDER:
        raise UserError(f"That name is too long. Use at most {MAX_LENDER} characters.")
    return {"lender": name}


def _rate(value: object) -> Mapping[str, object]:
    if not (found := _PRIME.fullmatch(plain_words(str(value)))):
        try:
            return {"rate": parse_rate(value)}
        except UserError as error:
            raise UserError(f"{error} For a variable rate, write it like prime - 0.9.") from error
    spread = _within(found["spread"] or 0, "%", 15, "the points over or under prime")
    return {"rate": spread if found["sign"] in {None, "+", "plus"} else -spread, "variable": True}


def _term(value: object) -> Mapping[str, object]:
    years = parse_number(value, period="year")
    if not 0.5 <= years <= 25:
        raise UserError(f"{quoted(value)} is not possible. Give the term in years, from 0.5 to 25, like 5.")
    return {"term_years": round(12 * years) / 12}


def _cash_back(value: object) -> Mapping[str, object]:
    if is_share(value):
        return {"cash_back_pct": _within(value, "%", 10, "a share of the loan")}
    return {"cash_back": _within(value, "$", 500_000, "dollars")}


def _penalty(value: object) -> Mapping[str, object]:
    if is_share(value):
        return {"penalty": "share", "penalty_size": _within(value, "%", 20, "a share of the balance")}
    if re.fullmatch(r"[$\d., ]+k?", str(value)):
        if 0 < (amount := _within(value, "$", 500_000, "dollars")) < 100:
            raise UserError(f"{quoted(value)} is unclear. Write three-months, a share like 2.75%, or dollars.")
        return {"penalty": "amount", "penalty_size": amount}
    return {"penalty": _choose(value, _PENALTIES, ", or a share of the balance like 2.75%")}


FREQUENCY_LABELS: dict[Frequency, str] = {
    "monthly": "monthly",
    "semi-monthly": "twice a month",
    "biweekly": "every two weeks",
    "accelerated-biweekly": "every two weeks, accelerated",
    "weekly": "weekly",
    "accelerated-weekly": "weekly, accelerated",
}
QUOTE_FIELDS = {
    "lender": QuoteField("Lender", "Any name that tells this quote from the others.", _lender, required=True),
    "rate": QuoteField("Rate", "Like 4.19, or prime - 0.9 for a variable rate.", _rate, required=True),
    "term_years": QuoteField("Term, in years", "How long until it renews, like 5.", _term, required=True),
    "cash_back": QuoteField("Cash back", "In dollars, or a share of the loan like 1%.", _cash_back),
    "fees": QuoteField(
        "Fees", "The lender's and the broker's, in dollars.", lambda v: {"fees": _within(v, "$", 500_000, "dollars")}
    ),
    "expires": QuoteField("Rate held until", "The last day, like 2027-03-15.", lambda v: {"expires": parse_date(v)}),
    "frequency": QuoteField(
        "Payments", "Left out, they are monthly.", lambda v: {"frequency": parse_frequency(v)}, FREQUENCY_LABELS
    ),
    "compounding": QuoteField(
        "Compounding",
        "Left out, it is half-yearly for a fixed rate and monthly for a variable one.",
        lambda v: {"compounding": _choose(v, _COMPOUNDINGS)},
        {"half-yearly": "half-yearly", "monthly": "monthly"},
    ),
    "penalty": QuoteField(
        "Penalty for leaving",
        "Three-months, differential, posted, none, or a share of the balance like 2.75%. Left out, the usual one.",
        _penalty,
    ),
    "posted_rate": QuoteField(
        "Posted rate",
        "A big bank's advertised rate for this term. Its penalty is worked out from it.",
        lambda v: {"posted_rate": parse_rate(v)},
    ),
    "comparison_rate": QuoteField(
        "Its rate for a shorter term",
        "For about the time you might have left, such as two years. At a big bank, the posted one.",
        lambda v: {"comparison_rate": parse_rate(v)},
    ),
    "clawback": QuoteField(
        "Cash back owed if you leave",
        "Left out, it goes by the time left.",
        lambda v: {"clawback": _choose(v, _CLAWBACKS)},
        {"time-left": "by the time left", "full": "all of it", "none": "none of it"},
    ),
}


def parse_quote(values: Mapping[str, object]) -> LoanQuote:
    """An empty value counts as left out. A `FieldError` has every mistake at once, by field."""
    read: dict[str, Any] = {}
    mistakes = {key: "A quote needs this." for key, field in QUOTE_FIELDS.items() if field.required}
    seen = set()
    for name, value in values.items():
        key = re.sub(r"[\s-]+", "_", name.strip().lower())[:40]
        try:
            if key in seen:
                raise UserError("It is given twice. Remove one.")
            seen.add(key)
            if fields := _read(key, value):
                read |= fields
                mistakes.pop(key, None)
        except UserError as error:
            mistakes[key] = str(error)
    if mistakes := mistakes or _contradictions(read):
        raise FieldError(mistakes)
    usual = {"penalty": "posted" if "posted_rate" in read else "differential"}
    if read.get("variable"):
        usual = {"penalty": "three-months", "compounding": "monthly"}
    return LoanQuote.model_validate(usual | read)


def _read(key: str, value: object) -> Mapping[str, object]:
    if key not in QUOTE_FIELDS:
        raise UserError(f"That is an unknown key. {nearest(key, QUOTE_FIELDS)}")
    if isinstance(value, list | dict):
        raise UserError("It takes one value, not several. Remove the brackets.")
    return QUOTE_FIELDS[key].read(value) if value is not None and str(value).strip() else {}


def _contradictions(read: Mapping[str, Any]) -> dict[str, str]:
    if read.get("penalty") == "posted" and "posted_rate" not in read:
        return {"posted_rate": "A penalty on posted rates needs the lender's posted rate for this term."}
    if not read.get("variable") and read.get("posted_rate", read["rate"]) < read["rate"]:
        return {
            "posted_rate": "It is below the quote's own rate. A posted rate is the higher one, before the discount."
        }
    return {}


def load_quotes(path: Path) -> list[LoanQuote]:
    """The `[[quote]]` tables of a TOML file, in order."""
    return _quotes(read_toml(path), str(path))


def read_quotes(content: bytes, name: str) -> list[LoanQuote]:
    """The same from an upload. `name` is what messages call it."""
    return _quotes(parse_toml(content, name), name)


def _quotes(document: Mapping[str, object], name: str) -> list[LoanQuote]:
    tables: list[Any] = []
    for key, value in document.items():
        if key.lower() not in {"quote", "quotes"} or not isinstance(value, list | dict):
            raise UserError(f"{name} has {quoted(key)} outside any quote. Start each quote with the line [[quote]].")
        tables += value if isinstance(value, list) else [value]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise UserError(f"{name} holds no quote. Start each with the line [[quote]], then lender, rate and term_years.")
    if len(tables) > MAX_QUOTES:
        raise UserError(f"{name} holds {len(tables)} quotes, and the limit is {MAX_QUOTES}. Remove some.")
    quotes, problems = [], []
    for number, table in enumerate(tables, 1):
        try:
            quotes.append(parse_quote(table))
        except FieldError as error:
            problems += [f"{name}, quote {number}: {line}" for line in str(error).splitlines()]
    if problems:
        raise UserError("\n".join(problems))
    return quotes
