"""Each key of a profile: what it takes, how to ask for it, and whom it concerns.

Forms, flags and the comments in a saved file are all built from `KEYS`. It imports little, for the command line's sake.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from hdis_shared.base.money import show
from hdis_shared.base.user_input import Period
from hdis_shared.data.places import HOME_TYPE_LABELS
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS

Kind = Literal["dollars", "percent", "number", "share", "yes_or_no", "choice", "place", "text"]
Group = Literal["home", "money", "now", "loan", "bills", "feelings", "outlook"]
# renter and owner: without and with a home to sell. joint: two or more buyers. anywhere: no place is named.
Concern = Literal["everyone", "renter", "owner", "joint", "anywhere", "any_type"]

GROUPS: dict[Group, str] = {
    "home": "The home you want",
    "money": "Your money",
    "now": "Where you live now",
    "loan": "The mortgage",
    "bills": "The new home's bills",
    "feelings": "Your plans and your nerves",
    "outlook": "The long run",
}


@dataclass(frozen=True)
class Key:
    label: str
    help: str  # whole sentences, with what is assumed if it is left out
    kind: Kind
    group: Group
    means: str  # a phrase for a flag's help, a comment or an error
    _: KW_ONLY
    concerns: Concern = "everyone"
    essential: bool = False  # one of the few worth asking first
    period: Period | None = None  # what an amount is for, or what a plain number counts
    choices: Mapping[Any, str] = field(default_factory=dict)  # value: its label
    # Sizes outside these are slips of unit, such as 0.045 for 4.5% or 650 for $650,000. Zero is left to Profile.
    least: float = 0
    most: float = float("inf")

    @property
    def unit(self) -> str:
        return {"dollars": "$", "percent": "%"}.get(self.kind, "")

    @property
    def example(self) -> str:
        return self.means.partition(", like ")[2]

    def shown(self, number: float) -> str:
        return show(number) if self.unit == "$" else f"{number:g}{self.unit}"


# fmt: off
KEYS: dict[str, Key] = {
    "name": Key(
        "Name", "A label for your own use.",
        "text", "home", "a label for your own use", essential=True),
    "place": Key(
        "Where", "A municipality, a Toronto district or a well-known neighbourhood. Left out, it is the whole GTA.",
        "place", "home", "a municipality or Toronto district, like Mississauga", essential=True),
    "home_type": Key(
        "Type of home", "With a place, it gives the typical price there.",
        "choice", "home", f"the type of home: {', '.join(HOME_TYPE_LABELS)}", essential=True,
        choices=HOME_TYPE_LABELS),
    "price": Key(
        "Price", "About what you would pay. Left out, it is the market's typical price.",
        "dollars", "home", "the price in dollars, like 650000", essential=True, least=10_000),
    "segment": Key(
        "Market to follow", "A type of home sets this for you. Left out, it is condo apartments.",
        "choice", "home", f"the kind of home: {', '.join(SEGMENT_LABELS)}", concerns="any_type",
        choices=SEGMENT_LABELS),
    "area": Key(
        "Region", "A place sets this for you. Left out, it is the whole GTA.",
        "choice", "home", f"where you are looking: {', '.join(AREA_LABELS)}", concerns="anywhere",
        choices=AREA_LABELS),
    "in_toronto": Key(
        "Is it in the City of Toronto?", "The City charges a second land transfer tax.",
        "yes_or_no", "home", "the home is in the City of Toronto, which has its own land transfer tax",
        concerns="anywhere", essential=True),
    "new_home": Key(
        "Is it newly built?", "A new home allows a 30-year insured loan. Its HST is not included here.",
        "yes_or_no", "home", "the home is newly built"),

    "buyers": Key(
        "How many people are buying?", "Each has their own FHSA and Home Buyers' Plan limits. Left out, it is 1.",
        "number", "money", "how many people are buying, like 2", essential=True),
    "income": Key(
        "Household income, a year", "All buyers together, before tax. It shows whether a lender would say yes.",
        "dollars", "money", "a year's household income before tax in dollars, like 140000", essential=True,
        period="year", least=15_000),
    "cash": Key(
        "Savings for this purchase", "All of it, FHSA and RRSP included. Leave out what selling a home would bring.",
        "dollars", "money", "all the cash for this purchase in dollars, like 150000", essential=True, least=1_000),
    "fhsa": Key(
        "Of that, in an FHSA", "A First Home Savings Account comes out free of tax, and is never repaid.",
        "dollars", "money", "how much of the cash is in an FHSA in dollars, like 16000", concerns="renter",
        essential=True, least=50),
    "rrsp": Key(
        "Of that, in an RRSP", "It counts only up to the Home Buyers' Plan's limit, and must be paid back.",
        "dollars", "money", "how much of the cash is in an RRSP in dollars, like 35000", concerns="renter",
        essential=True, least=50),
    "monthly_saving": Key(
        "What you can save, a month", "If you are short of cash, it gives the date when you will have enough.",
        "dollars", "money", "what you save in a month in dollars, like 1500", essential=True,
        period="month", least=10, most=100_000),
    "monthly_debts": Key(
        "Other debt payments, a month", "Car, student and card payments. Leave out the mortgage on a home you sell.",
        "dollars", "money", "a month's payments on other debts in dollars, like 400", essential=True,
        period="month", least=5, most=20_000),
    "first_time_buyer": Key(
        "Is this a first home?", "Yes if no buyer has ever owned a home anywhere. It earns land transfer tax rebates.",
        "yes_or_no", "money", "you have never owned a home anywhere", concerns="renter", essential=True),
    "first_time_share": Key(
        "Share bought by first-time buyers",
        "Only if some of you have owned before: 50% for one of two. It is 0 if a spouse owned while you were together.",
        "share", "money", "the share of the home bought by first-time buyers, from 0 to 1, like 0.5",
        concerns="joint", essential=True),
    "cash_reserve": Key(
        "Cash to keep after closing", "Left out, you are warned when under three months of owning costs would remain.",
        "dollars", "money", "the cash to keep back after closing in dollars, like 10000", least=100),

    "rent": Key(
        "Your rent, a month", "Left out, it is the market's asking rent. Type 0 if you pay none.",
        "dollars", "now", "a month's rent in dollars, like 2600", concerns="renter", essential=True,
        period="month", least=50, most=20_000),
    "current_home_value": Key(
        "What your home would sell for", "Only if you own a home that you would sell to move.",
        "dollars", "now", "what your present home would sell for in dollars, like 900000", concerns="owner",
        essential=True, least=10_000),
    "current_segment": Key(
        "What kind of home is it?", "It sets the usual condo fee and upkeep. Left out, it is like the one you want.",
        "choice", "now", f"the kind of home you own: {', '.join(SEGMENT_LABELS)}", concerns="owner", essential=True,
        choices=SEGMENT_LABELS),
    "current_mortgage": Key(
        "What you still owe on it", "The balance on your last statement. Left out, it is paid off.",
        "dollars", "now", "what you owe on your present home in dollars, like 400000", concerns="owner",
        essential=True, least=1_000),
    "current_rate": Key(
        "That mortgage's rate", "It sets the penalty for breaking it, and what keeping it is worth.",
        "percent", "now", "your present mortgage's rate in percent, like 2.9", concerns="owner", essential=True,
        least=0.5),
    "current_months_left": Key(
        "Months until it renews", "What is left of the term, not of the whole loan.",
        "number", "now", "whole months until your present mortgage renews, like 24", concerns="owner",
        essential=True, period="month"),
    "current_bills": Key(
        "Its tax, heat and condo fee, a month", "Left out, they are worked out as for the new home.",
        "dollars", "now", "a month's property tax, heat and condo fee on your present home in dollars, like 900",
        concerns="owner", period="month", least=50, most=20_000),

    "down_payment": Key(
        "Down payment", "In dollars, or a share like 20%. Left out, it is 20%, or what your cash allows.",
        "dollars", "loan", "the down payment in dollars, like 130000", least=1_000),
    "mortgage_rate": Key(
        "Mortgage rate", "One you have been quoted. Left out, it is the market's five-year fixed rate.",
        "percent", "loan", "the rate in percent, like 4.5", least=0.5),
    "amortization_years": Key(
        "Years to repay", "Left out, it is 25.",
        "number", "loan", "whole years to repay the loan, like 25", period="year"),
    "term_years": Key(
        "Years between renewals", "The mortgage's term. Left out, it is 5.",
        "number", "loan", "whole years between renewals, like 5", period="year"),

    "condo_fee": Key(
        "Condo fee, a month", "Left out, it is a usual fee for this kind of home.",
        "dollars", "bills", "a month's condo fee in dollars, like 600", period="month", least=10, most=6_000),
    "property_tax": Key(
        "Property tax, a year", "The listing gives it. Left out, it is a usual share of the price.",
        "dollars", "bills", "a year's property tax in dollars, like 4200", period="year", least=500),
    "heat": Key(
        "Heating, a month", "Lenders count it when they test your income.",
        "dollars", "bills", "a month's heating in dollars, like 100", period="month", least=5, most=1_000),
    "closing_costs": Key(
        "Lawyer and other closing costs", "Legal fees, title insurance and an inspection. Taxes are added for you.",
        "dollars", "bills", "legal and other closing costs in dollars, like 2000", least=50),

    "horizon_years": Key(
        "Years you expect to stay", "A short stay leaves no time to ride out a fall. Left out, it is 5.",
        "number", "feelings", "the years you expect to stay, like 7", essential=True, period="year"),
    "risk_tolerance_pct": Key(
        "A fall in value you could live with", "Over five years, in percent. Left out, it is 8%.",
        "percent", "feelings", "the fall you could bear in percent, like 8", essential=True, least=1),
    "loss_aversion": Key(
        "How much would buying too early hurt?", "From 1, no more than a gain would please you, to 3, far more.",
        "number", "feelings", "how much a loss weighs on you, from 1 to 3"),
    "fomo_sensitivity": Key(
        "How much would missing out hurt?", "From 1, you can wait calmly, to 3, life feels on hold.",
        "number", "feelings", "how much missing out weighs on you, from 1 to 3"),
    "risk_model": Key(
        "Which downside test?", "The harsher one has more shocks, and lets today's trend run on.",
        "choice", "feelings", "the simulation that can veto a purchase: baseline, or the harsher stress",
        choices={"baseline": "the usual one", "stress": "the harsher one"}),

    "rent_growth_pct": Key(
        "Rise in rent, a year", "Your lease's cap, if your rent is controlled.",
        "percent", "outlook", "a year's rise in rent in percent, like 2.5", concerns="renter", period="year",
        least=0.2),
    "cost_growth_pct": Key(
        "Rise in an owner's bills, a year", "Property tax, heat, condo fee and upkeep.",
        "percent", "outlook", "a year's rise in an owner's bills in percent, like 2", period="year", least=0.2),
    "investment_return_pct": Key(
        "Return on savings, a year", "What your money would earn if it stayed invested, after tax and fees.",
        "percent", "outlook", "a year's return in percent, like 4", period="year", least=0.2),
    "upkeep_pct": Key(
        "Upkeep, a year", "Repairs and replacements, in percent of the price.",
        "percent", "outlook", "a year's upkeep in percent of the price, like 0.5", period="year", least=0.05),
    "selling_cost_pct": Key(
        "Cost of selling", "The commission with its HST, in percent of the price.",
        "percent", "outlook", "the cost of selling in percent of the price, like 5.65", least=0.2),
}
# fmt: on

MEANINGS = {name: key.means for name, key in KEYS.items()}
NUMBERS = {name: key for name, key in KEYS.items() if key.kind in {"dollars", "percent", "number", "share"}}


def concerns_of(values: Mapping[str, object]) -> set[Concern]:
    """Which keys are worth asking of someone who has given these values, as typed or as parsed."""
    given = {name for name, value in values.items() if value is not None and str(value).strip()}
    holds: dict[Concern, bool] = {
        "everyone": True,
        "renter": "current_home_value" not in given,
        "owner": "current_home_value" in given,
        "joint": "first_time_share" in given or ("buyers" in given and str(values["buyers"]).strip() != "1"),
        "anywhere": "place" not in given,
        "any_type": "home_type" not in given,
    }
    return {concern for concern, held in holds.items() if held}
