"""The questions of `hdis init`. They go to standard error, and any of them can be skipped."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from statistics import fmean
from typing import TypeVar

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable
from hdis_shared.buyers.keys import GROUPS, KEYS, worth_asking
from hdis_shared.buyers.parsing import parse_profile
from hdis_shared.buyers.profile import Profile

T = TypeVar("T")

# A script's answers are matched to questions by their order, so this list never changes.
SCRIPTED = {
    "segment": "What kind of home: condo, townhouse or freehold? (skip for condo)",
    "area": "Where: toronto, halton, peel, york or durham? (skip for the whole GTA)",
    "in_toronto": "Is it likely to be inside the City of Toronto, yes or no?",
    "price": "About what price? (skip for the market's typical price)",
    "cash": "How much cash do you have for the down payment and closing costs together?",
    "income": "What does your household earn in a year, before tax?",
    "monthly_debts": "What do you pay each month on loans and credit cards?",
    "rent": "What rent do you pay each month? (skip for the market's rent)",
    "first_time_buyer": "Would this be the first home you have ever owned, yes or no?",
    "horizon_years": "How many years do you expect to stay?",
    "risk_tolerance_pct": "What fall in your home's value over five years could you live with, in percent?",
}
# The answers run from 1 to 3, as the sensitivities do. Each sensitivity is the mean of its answers.
FEELINGS = {
    "loss_aversion": (
        (
            "A coin toss costs you $1,000 on tails. What must heads pay before you would play?",
            ("about $1,000", "about $2,000", "$3,000 or more, or I would never play"),
        ),
        (
            "You buy, and a year later the same home sells for 5% less. How do you feel?",
            ("fine: I am staying anyway", "it bothers me", "I lose sleep over it"),
        ),
    ),
    "fomo_sensitivity": (
        (
            "You wait, and a year later the same home costs 5% more. How do you feel?",
            ("fine: waiting was sensible", "it bothers me", "I cannot forgive myself"),
        ),
        (
            "How would another two years without owning feel?",
            ("comfortable", "tiresome", "as if life were on hold"),
        ),
    ),
}


def interview(known: Mapping[str, object]) -> Profile:
    """Ask for whatever `known` leaves open."""
    answers = dict(known)
    _say("A few questions. Press Enter to skip one: a default is used, and each decision lists what it assumed.")
    for key, question in (_for_a_person if sys.stdin.isatty() else _for_a_script)(answers):
        if key not in answers:
            answers[key] = _ask(question, partial(_checked, answers, key))
    for key, questions in FEELINGS.items():
        if key not in answers:
            scores = [score for question in questions if (score := _ask(_menu(*question), _choice))]
            answers[key] = fmean(scores) if scores else None
    return parse_profile(answers)


def _for_a_person(answers: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """The web form's first questions. Each depends on the answers so far."""
    yield "current_home_value", "If you own a home that you would sell, what would it sell for? (skip if you do not)"
    for key in (key for group in GROUPS for key in group.first):
        if key != "name" and worth_asking(key, parse_profile(answers)):
            yield key, f"{KEYS[key].summary}\n  {KEYS[key].hint}"


def _for_a_script(answers: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    for name, question in SCRIPTED.items():
        if name != "in_toronto" or parse_profile(answers).area == "gta":
            yield name, question


def _checked(answers: Mapping[str, object], key: str, text: str) -> str:
    parse_profile({**answers, key: text})
    return text


def _menu(question: str, options: tuple[str, ...]) -> str:
    return "\n".join([question, *(f"  {number}. {option}" for number, option in enumerate(options, 1))])


def _choice(text: str) -> int:
    if text not in {"1", "2", "3"}:
        raise UserError("Type 1, 2 or 3, or press Enter to skip.")
    return int(text)


def _ask(question: str, read: Callable[[str], T]) -> T | None:
    _say(f"\n{question}")
    while True:
        _say("> ", end="")
        if not (line := sys.stdin.readline()):
            raise UserError("The answers ended early, so nothing was saved. Run it again, or see `hdis init --help`.")
        try:
            return read(line.strip()) if line.strip() else None
        except UserError as error:
            # A script cannot answer again: its next line would be taken for this question.
            if not sys.stdin.isatty():
                raise
            _say(printable(str(error)))


def _say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
