"""A judged month's precedents, from the library as it stood on the day of the judgement."""

from collections.abc import Iterable

from hdis_services.signal.judge import Judge, Judgement
from hdis_services.signal.measures import adjusted_price
from hdis_shared.model.precedents import Precedents
from hdis_shared.rulebook.precedents import find_precedents


def precedents_by_month(judgements: Iterable[Judgement], judge: Judge) -> dict[str, Precedents]:
    """A month is left out if the policy has no precedents, or too few were known."""
    method, found = judge.policy.precedents, {}
    for judgement in judgements:
        day = judgement.signals.judged_on
        if method and (
            nearest := find_precedents(judge.dataset.library(day), adjusted_price(judgement.inputs), day, method)
        ):
            found[judgement.signals.month] = nearest
    return found
