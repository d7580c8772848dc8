"""How bad it could get, in a buyer's words. Every page, the memo and the terminal say it from here."""

from typing import NamedTuple

from hdis_shared.base.formats import counted, dollars
from hdis_shared.data.library import CREDIT
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.precedents import Precedent
from hdis_shared.model.simulation import PrecedentOutcome
from hdis_shared.wording.clauses import months, years

TITLE = "How bad could it get?"
NO_LIBRARY = "The history of other countries' prices is not stored, so a fixed test stands in for it."
_WITH_ODDS = ("Loss, one time in four", "Loss, one time in ten")
_FIXED = ("Loss in a fixed test", "Loss in its worse case")
_SEASONS = {"Q1": "early ", "Q2": "mid-", "Q3": "mid-", "Q4": "late "}


class Loss(NamedTuple):
    label: str
    fall: float  # of prices, as a positive fraction
    dollars: float  # to this buyer, to the nearest hundred


def losses(state: Assessment) -> tuple[Loss, Loss]:
    """The one that the tolerance is held against, and a worse one. A fixed test has no odds to name them by."""
    risk, exposure = need(state.montecarlo), need(state.purchase).exposure
    labels = _WITH_ODDS if risk.followed else _FIXED
    falls = (max(0.0, -risk.downside), max(0.0, -risk.deep_downside))
    bad, worse = (Loss(label, fall, round(fall * exposure, -2)) for label, fall in zip(labels, falls, strict=True))
    return bad, worse


def lacks_library(state: Assessment) -> bool:
    return need(state.purchase).risk_model != need(state.montecarlo).risk_model


def size(fall: float) -> str:
    return f"{fall:.1%}"


def summary(state: Assessment) -> str:
    """The fall and what it would cost this buyer."""
    risk, purchase, (bad, _) = need(state.montecarlo), need(state.purchase), losses(state)
    on = "the step up" if purchase.sale else "a typical home" if "price" in purchase.assumed else "your price"
    span, cost = _span(risk.months), f": {dollars(bad.dollars)} on {on}" if purchase.exposure else ""
    if risk.followed:
        markets = _markets(risk.followed)
        return f"One in four {markets} like this one fell {size(bad.fall)} or more within {span}{cost}."
    if not bad.fall:
        return f"A fixed test shows no loss after {span}, but prices can still fall."
    return f"A fixed test, which is no forecast, has prices {size(bad.fall)} lower after {span}{cost}."


def odds(state: Assessment) -> str | None:
    if not (found := need(state.montecarlo).followed):
        return None
    share = f"{found.further_fall:.0%}" if found.further_fall >= 0.005 else "Under 1%"
    return f"{share} of such markets fell over {-100 * found.fall:g}% within {_span(found.fall_months)}."


def against_down_payment(loss: Loss, state: Assessment) -> str:
    down = need(state.purchase).down_payment
    if loss.dollars > down:
        return "more than your down payment"
    share = loss.dollars / down if down else 0
    return f"{f'{share:.0%}' if share >= 0.005 else 'under 1%'} of your down payment"


def for_an_owner(state: Assessment) -> str | None:
    purchase = need(state.purchase)
    if not purchase.sale:
        return None
    if not purchase.exposure:
        return (
            "Your next home costs no more than the one you own, so moving adds nothing to what a fall would cost you."
        )
    return (
        "You already bear a fall on the home you own, so these dollars are on the step up: "
        f"the {dollars(purchase.exposure)} gap between the two homes."
    )


def limit(state: Assessment) -> str:
    """How the fall stands against the buyer's tolerance."""
    risk, purchase, (bad, _) = need(state.montecarlo), need(state.purchase), losses(state)
    gate = next(gate for gate in need(state.decision).gates if gate.name == "p25")
    felt = size(max(0.0, -need(gate.value)))
    loss = f"{dollars(bad.dollars)} is {felt} of the next home's price, which" if purchase.sale else f"A fall of {felt}"
    assumed = " (assumed)" if "risk_tolerance_pct" in purchase.assumed else ""
    yours = f"your limit of {purchase.risk_tolerance_pct:g}%{assumed}"
    if gate.met:
        return f"{loss} is within {yours}."
    if not risk.binding:
        return f"{loss} is over {yours}. That counts only once the market has steadied and buyers have the upper hand."
    return f"{loss} is over {yours}. There is no call to buy while it is."


def precedent_name(precedent: Precedent) -> str:
    year, quarter = precedent.quarter.split("-")
    return f"{precedent.country}, {_SEASONS[quarter]}{year}"


def what_followed(precedent: Precedent) -> str:
    end = precedent.after_five_years
    ended = f"{abs(end):.0%} {'higher' if end > 0 else 'lower'}" if round(end, 2) else "back where it began"
    if not round(precedent.low, 2):
        return f"{'Hardly fell' if precedent.low else 'Never fell'}, and was {ended} after five years."
    if round(precedent.low, 2) == round(end, 2):
        return f"Fell {-precedent.low:.0%}, and was at its low after five years."
    took = (
        _span(precedent.low_months) if precedent.low_months < 24 else f"about {years(round(precedent.low_months / 12))}"
    )
    return f"Fell {-precedent.low:.0%} in {took}, and was {ended} after five years."


def worst_here(state: Assessment) -> str:
    return f"Prices here have fallen as much as {size(-need(state.montecarlo).worst_fall_on_record)}."


def basis(state: Assessment) -> list[str]:
    """What the figures rest on, and what they cannot do."""
    risk = need(state.montecarlo)
    worst = worst_here(state)
    if not (found := risk.followed):
        harsher = " Yours is the harsher one, with more shocks and today's trend carried on."
        test = "The test adds made-up shocks to prices with next to no growth, so it gives no odds."
        return [test + (harsher if risk.risk_model == "stress" else ""), worst]
    span = f"{found.first_quarter[:4]} to {found.last_quarter[:4]}"
    places = "synthetic markets" if found.synthetic else "countries"
    return [
        f"Of {found.chosen_from:,} past quarters, these are the {found.count} whose prices had moved most like "
        f"this market's. They are from {found.countries} {places}, {span}, and amount to only "
        f"{counted(found.episodes, 'separate episode')}.",
        "Each has its own inflation taken out, and the same low rate put back. This is history, and not a forecast.",
        "In a deep fall it has been too mild about the next year, and after a rally too hopeful.",
        worst,
        "The sample's past markets are synthetic." if found.synthetic else f"Source: {CREDIT}.",
    ]


def _markets(found: PrecedentOutcome) -> str:
    return "synthetic past markets" if found.synthetic else "past markets"


def _span(count: int) -> str:
    return months(count) if count % 12 else years(count // 12)
