"""Checks a model's sentences. Each clause must be a fact in its own words, or a true claim that is listed here."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hdis_shared.llm.question import Fault, RejectedError

MOST_CHARACTERS = 160
# The list of claims would refuse all of these too. They come first so that the verdict names the fault.
_FAULTS: dict[Fault, str] = {
    "price": r"\$|\b(dollars?|targets?|worth|price levels?)\b",
    "number": r"\d|%|\b(one|two|three|four|five|six|seven|eight|nine|ten|twenty|half|double|hundred|thousand|million"
    r"|per ?cent)\b",
    "advice": r"\b(buy|buying|wait|waiting|prepare|sell|rent|act|should|must|consider|recommend\w*|hurry|miss"
    r"|urgent\w*|opportunit\w+|bargains?|time to)\b",
    "forecast": r"\b(will|would|could|may|might|expect\w*|likely|forecast\w*|predict\w*|soon|next|poised|set to"
    r"|going to|upside|rebound\w*)\b",
}
_JOINS = re.compile(r"[,;.]|\b(?:and|but|while|yet|though|although|however|meanwhile|overall)\b")
_FILLERS = re.compile(r"\b(?:the|still|now|currently|also|about|roughly|broadly|for now|this month|in toronto)\b")

_IS = r"(?:is|are|remains?|stays?|keeps?|continues?(?: to be)?|(?:has|have) been)"
_UP = rf"(?:{_IS} (?:rising|increasing|climbing|growing|going up|up)|continues? to (?:rise|climb|grow))"
_DOWN = rf"(?:{_IS} (?:falling|declining|decreasing|dropping|going down|down)|continues? to (?:fall|decline|drop))"
_FLAT = rf"{_IS} (?:flat|steady|stable|level|holding steady)"
_SLOWER = r" (?:more slowly|at a slower (?:pace|rate))"
_FASTER = r" (?:faster|more quickly|at a faster (?:pace|rate))"
_PRICES, _RATES = r"(?:home |house |housing )?prices", r"(?:interest )?rates"
_SUPPLY = r"(?:housing )?inventory"
_SHOWS = r"(?:(?:housing )?market (?:shows|has)|there is)"


class Fact(NamedTuple):
    words: str  # one clause
    label: str = ""  # its state, as the claims name it


class _Claim(NamedTuple):
    pattern: str
    fact: str
    true_of: set[str]


_CLAIMS = (
    _Claim(f"{_PRICES} {_UP}", "prices", {"up"}),
    _Claim(f"{_PRICES} {_FLAT}", "prices", {"flat"}),
    _Claim(f"{_PRICES} {_DOWN}", "prices", {"accelerating_down", "decline_decelerating"}),
    _Claim(f"{_PRICES} {_DOWN}{_SLOWER}", "prices", {"decline_decelerating"}),
    _Claim(f"{_PRICES} {_DOWN}{_FASTER}", "prices", {"accelerating_down"}),
    _Claim(f"{_SUPPLY} {_UP}", "inventory", {"rising", "rising_slowing"}),
    _Claim(f"{_SUPPLY} {_UP}{_SLOWER}", "inventory", {"rising_slowing"}),
    _Claim(f"{_SUPPLY} {_FLAT}", "inventory", {"flat"}),
    _Claim(f"{_SUPPLY} {_DOWN}", "inventory", {"declining"}),
    _Claim(f"{_RATES} {_UP}", "rates", {"rising"}),
    _Claim(f"{_RATES} {_FLAT}", "rates", {"flat"}),
    _Claim(f"{_RATES} {_DOWN}", "rates", {"falling"}),
    _Claim(f"{_SHOWS} (?:signs of )?a plateau", "plateau", {"yes"}),
    _Claim(f"{_SHOWS} no (?:signs? of a )?plateau", "plateau", {"no"}),
    _Claim("sellers (?:have|hold) upper hand", "leverage", {"seller_control"}),
    _Claim(f"neither side (?:has|holds) upper hand|market {_IS} balanced", "leverage", {"balanced"}),
    _Claim("buyers have (?:some )?room to negotiate", "leverage", {"buyer_leverage"}),
)


def check_prose(lines: Sequence[str], facts: Mapping[str, Fact]) -> None:
    text = " ".join(lines).lower()
    for fault, pattern in _FAULTS.items():
        if re.search(pattern, text):
            raise RejectedError(fault)
    cited = [_cited(clause, facts) for line in lines for clause in _clauses(line)]
    if "prices" not in cited or len(set(cited)) < len(cited):
        raise RejectedError("claim", "Say what prices are doing, and state each fact once.")


def _clauses(line: str) -> list[str]:
    plain = re.fullmatch(r" *[A-Za-z][a-z]*(?:[,;]? (?:[a-z]+|Toronto|Bank|Canada(?:'s)?))*\.? *", line)
    if not plain or len(line) > MOST_CHARACTERS:
        raise RejectedError("claim", "Each line is one short sentence of plain words.")
    if not (clauses := list(filter(None, map(_bare, _JOINS.split(line.lower()))))):
        raise RejectedError("empty")
    return clauses


def _bare(clause: str) -> str:
    return " ".join(_FILLERS.sub("", clause.lower()).split())


def _cited(clause: str, facts: Mapping[str, Fact]) -> str:
    if own := next((name for name, fact in facts.items() if _bare(fact.words) == clause), None):
        return own
    if (claim := _claim(clause)) is None:
        raise RejectedError("claim", "Use each fact's own words, and add nothing.")
    # Words that match no claim say more than their label does, as "slipping slowly" does of a flat trend.
    fact = facts.get(claim.fact)
    if not (fact and fact.label in claim.true_of and _claim(_bare(fact.words))):
        raise RejectedError("signal", "Use each fact's own words.")
    return claim.fact


def _claim(clause: str) -> _Claim | None:
    return next((claim for claim in _CLAIMS if re.fullmatch(claim.pattern, clause)), None)
