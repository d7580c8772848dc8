"""Checks a model's sentences. Every clause must be a claim listed here, and true; whatever else it says is refused."""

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
_SUPPLY, _PAYMENTS = r"(?:housing )?inventory", r"(?:mortgage |monthly )?payments"
_SHOWS = r"(?:(?:housing )?market (?:shows|has)|there is)"


class _Claim(NamedTuple):
    pattern: str
    signal: str
    true_of: set[str]


_CLAIMS = (
    _Claim(f"{_PRICES} {_UP}", "momentum.trend", {"up"}),
    _Claim(f"{_PRICES} {_FLAT}", "momentum.trend", {"flat"}),
    _Claim(f"{_PRICES} {_DOWN}", "momentum.trend", {"accelerating_down", "decline_decelerating"}),
    _Claim(f"{_PRICES} {_DOWN}{_SLOWER}", "momentum.trend", {"decline_decelerating"}),
    _Claim(f"{_PRICES} {_DOWN}{_FASTER}", "momentum.trend", {"accelerating_down"}),
    _Claim(f"{_SUPPLY} {_UP}", "inventory.trend", {"rising", "rising_slowing"}),
    _Claim(f"{_SUPPLY} {_UP}{_SLOWER}", "inventory.trend", {"rising_slowing"}),
    _Claim(f"{_SUPPLY} {_FLAT}", "inventory.trend", {"flat"}),
    _Claim(f"{_SUPPLY} {_DOWN}", "inventory.trend", {"declining"}),
    _Claim(f"{_RATES} {_UP}", "rates.trend", {"rising"}),
    _Claim(f"{_RATES} {_FLAT}", "rates.trend", {"flat"}),
    _Claim(f"{_RATES} {_DOWN}", "rates.trend", {"falling"}),
    _Claim(f"{_PAYMENTS} {_IS} (?:far )?out of reach", "affordability.state", {"frozen"}),
    _Claim(f"{_PAYMENTS} {_IS} (?:a strain|strained|stretched)", "affordability.state", {"frozen", "strained"}),
    _Claim(f"{_PAYMENTS} {_IS} (?:with)?in their (?:usual|normal) range", "affordability.state", {"re_entry"}),
    _Claim(f"{_SHOWS} (?:signs of )?a plateau", "plateau.detected", {"yes"}),
    _Claim(f"{_SHOWS} no (?:signs? of a )?plateau", "plateau.detected", {"no"}),
    _Claim("sellers (?:have|hold) upper hand", "leverage.control", {"seller_control"}),
    _Claim(f"neither side (?:has|holds) upper hand|market {_IS} balanced", "leverage.control", {"balanced"}),
    _Claim("buyers have (?:some )?room to negotiate", "leverage.control", {"buyer_leverage"}),
)


def check_prose(lines: Sequence[str], truth: Mapping[str, str]) -> None:
    """`truth` gives each signal's label."""
    text = " ".join(lines).lower()
    for fault, pattern in _FAULTS.items():
        if re.search(pattern, text):
            raise RejectedError(fault)
    cited = [signal for line in lines for signal in _signals(line, truth)]
    if "momentum.trend" not in cited or len(set(cited)) < len(cited):
        raise RejectedError("claim", "Say what prices are doing, and state each fact once.")


def _signals(line: str, truth: Mapping[str, str]) -> list[str]:
    plain = re.fullmatch(r" *[A-Za-z][a-z]*(?:[,;]? (?:[a-z]+|Toronto))*\.? *", line)
    if not plain or len(line) > MOST_CHARACTERS:
        raise RejectedError("claim", "Each line is one short sentence of plain words.")
    clauses = [" ".join(_FILLERS.sub("", part).split()) for part in _JOINS.split(line.lower())]
    if not any(clauses):
        raise RejectedError("empty")
    return [_signal(clause, truth) for clause in clauses if clause]


def _signal(clause: str, truth: Mapping[str, str]) -> str:
    claim = next((claim for claim in _CLAIMS if re.fullmatch(claim.pattern, clause)), None)
    if claim is None:
        raise RejectedError("claim", "Use each fact's own words, and add nothing.")
    if truth.get(claim.signal) not in claim.true_of:
        raise RejectedError("signal", "Use each fact's own words.")
    return claim.signal
