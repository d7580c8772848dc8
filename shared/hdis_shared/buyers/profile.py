"""A buyer's own numbers. Everything is optional. The order is part of a profile's hash, so a new key goes last."""

from datetime import date
from typing import Annotated, Literal

from hdis_shared.base.frozen import Frozen
from hdis_shared.base.text import digest
from hdis_shared.data.place_figures import Local
from hdis_shared.data.places import ANYWHERE, SEGMENT_OF, HomeType, Place
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS, Area, Segment
from hdis_shared.forms.common import CONDO_FEE, DOWN_PAYMENT, HOME_TYPE, PLACE, PRICE, PROPERTY_TAX, RATE
from hdis_shared.forms.fields import (
    Choice,
    Day,
    Dollars,
    Fraction,
    Number,
    Percent,
    Several,
    Share,
    Text,
    Whole,
    YesNo,
    in_dollars,
)

RiskModel = Literal["precedents", "baseline", "stress"]

RENT = Dollars("Your rent, a month", example="2600", period="month", smallest=50, most=20_000)
_YEARLY_CHANGE = Percent("", example="2.5", period="year", least=-10, most=20, smallest=0.2)
_FEELING = Number("", example="2", least=1, most=3)
_SHELTERED = Dollars("", example="16000", smallest=50)


class Profile(Frozen):
    # fmt: off
    name: Annotated[str | None, Text("Name", "A label for your own use.", longest=80)] = None
    segment: Annotated[Segment, Choice(
        "Market to follow", "A type of home sets this for you. Left out, it is condo apartments.",
        choices=SEGMENT_LABELS)] = "condo"
    area: Annotated[Area, Choice(
        "Region", "A place sets this for you. Left out, it is the whole GTA.", choices=AREA_LABELS)] = "gta"
    place: Annotated[str | None, PLACE.but(
        label="Where",
        hint="A region, a city, a Toronto district or a neighbourhood. Left out, it is the GTA, without Toronto's own "
        "land transfer tax.")] = None
    home_type: Annotated[HomeType | None, HOME_TYPE.but(
        hint="The call follows the market for this kind. Left out, it is condo apartments.")] = None
    price: Annotated[float | None, PRICE.but(
        hint="About what you would pay. Left out, it is the market's typical price.")] = None
    # For a share, this is what it comes to at `price`. Work from `down_at`.
    down_payment: Annotated[float | None, DOWN_PAYMENT.but(
        hint="In dollars, or a share like 20%. Left out, it is 20%, or what your cash allows.")] = None
    cash: Annotated[float | None, Dollars(
        "Savings for this purchase", "All of it, FHSA and RRSP included. Leave out what selling a home would bring.",
        example="150000", smallest=1_000)] = None
    income: Annotated[float | None, Dollars(
        "Household income, a year", "All buyers together, before tax. It shows whether a lender would say yes.",
        example="140000", period="year", least=15_000)] = None
    monthly_debts: Annotated[float | None, Dollars(
        "Other debt payments, a month", "Car, student and card payments. Leave out the mortgage on a home you sell.",
        example="400", period="month", smallest=5, most=20_000, flag="--debts")] = None
    rent: Annotated[float | None, RENT.but(
        hint="Left out, it is the market's asking rent. Type 0 if you pay none.")] = None
    condo_fee: Annotated[float | None, CONDO_FEE.but(hint="Left out, it is a usual fee for this kind of home.")] = None
    property_tax: Annotated[float | None, PROPERTY_TAX.but(
        hint="The listing gives it. Left out, it is a usual share of the price.")] = None
    heat: Annotated[float | None, Dollars(
        "Heating, a month", "Lenders count it when they test your income.",
        example="100", period="month", smallest=5, most=1_000)] = None
    closing_costs: Annotated[float | None, Dollars(
        "Lawyer and other closing costs", "Legal fees, title insurance and an inspection. Taxes are added for you.",
        example="2000", smallest=50)] = None
    mortgage_rate: Annotated[float | None, RATE.but(
        hint="One you have been quoted. Left out, it is the market's five-year fixed rate.", flag="--rate")] = None
    amortization_years: Annotated[int | None, Whole(
        "Years to repay", "Left out, it is 25.", example="25", period="year", least=1, most=40, flag="--years")] = None
    horizon_years: Annotated[float | None, Number(
        "Years you expect to stay", "A short stay leaves no time to ride out a fall. Left out, it is 5.",
        example="7", period="year", least=0.01, most=50, flag="--horizon")] = None
    first_time_buyer: Annotated[bool | None, YesNo(
        "Is this a first home?", "Yes if no buyer has ever owned a home anywhere. It earns land transfer tax rebates.",
        flag="--first-time")] = None
    in_toronto: Annotated[bool | None, YesNo(
        "Is it in the City of Toronto?", "The City charges a second land transfer tax.", flag="--toronto")] = None
    new_home: Annotated[bool, YesNo(
        "Is it newly built?", "Then give the builder's price with its HST, after the rebates.")] = False
    risk_tolerance_pct: Annotated[float | None, Percent(
        "A fall in value you could live with", "Over five years, in percent. Left out, it is 8%.",
        example="8", smallest=1, flag="--tolerance")] = None
    risk_model: Annotated[RiskModel, Choice(
        "How to measure the risk of a fall", "Left out, it is by past markets.",
        choices={"precedents": "what followed in past markets like this one", "baseline": "a fixed test",
                 "stress": "a harsher fixed test"})] = "precedents"
    loss_aversion: Annotated[float | None, _FEELING.but(
        label="How much would buying too early hurt?",
        hint="From 1, no more than a gain would please you, to 3, far more.")] = None
    fomo_sensitivity: Annotated[float | None, _FEELING.but(
        label="How much would missing out hurt?", hint="From 1, you can wait calmly, to 3, life feels on hold.",
        flag="--fomo")] = None
    rent_growth_pct: Annotated[float | None, _YEARLY_CHANGE.but(
        label="Rise in rent, a year", hint="Your lease's cap, if your rent is controlled.")] = None
    cost_growth_pct: Annotated[float | None, _YEARLY_CHANGE.but(
        label="Rise in an owner's bills, a year", hint="Property tax, heat, condo fee and upkeep.")] = None
    investment_return_pct: Annotated[float | None, _YEARLY_CHANGE.but(
        label="Return on savings, a year",
        hint="What your money would earn if it stayed invested, after tax and fees.")] = None
    upkeep_pct: Annotated[float | None, Percent(
        "Upkeep, a year", "Repairs and replacements, in percent of the price.",
        example="0.5", period="year", smallest=0.05, most=10)] = None
    selling_cost_pct: Annotated[float | None, Percent(
        "Cost of selling", "The commission with its HST, in percent of the price.",
        example="5.65", smallest=0.2, most=20)] = None
    term_years: Annotated[int | None, Whole(
        "Years between renewals", "The mortgage's term. Left out, it is 5.",
        example="5", period="year", least=1, most=10)] = None
    buyers: Annotated[int | None, Whole(
        "How many people are buying?", "Each has their own FHSA and Home Buyers' Plan limits. Left out, it is 1.",
        example="2", least=1, most=10)] = None
    first_time_share: Annotated[float | None, Fraction(
        "Share bought by first-time buyers",
        "Only if some of you have owned before: 50% for one of two. It is 0 if a spouse owned while you were together.",
        example="50%")] = None
    fhsa: Annotated[float | None, _SHELTERED.but(
        label="Savings in an FHSA",
        hint="A First Home Savings Account comes out free of tax, and is never repaid.")] = None
    rrsp: Annotated[float | None, _SHELTERED.but(
        label="Savings in an RRSP",
        hint="It counts only for a first home, up to the Home Buyers' Plan's limit, and must be paid back.")] = None
    cash_reserve: Annotated[float | None, Dollars(
        "Cash to keep after closing", "Left out, three months of owning costs are kept back where possible.",
        example="10000", smallest=100)] = None
    monthly_saving: Annotated[float | None, Dollars(
        "What you can save, a month", "If you are short of cash, it gives the date when you will have enough.",
        example="1500", period="month", smallest=10, most=100_000)] = None
    current_home_value: Annotated[float | None, PRICE.but(
        label="What your home would sell for", hint="Only if you own a home that you would sell to move.")] = None
    current_mortgage: Annotated[float | None, Dollars(
        "What you still owe on it", "The balance on your last statement. Left out, it is paid off.",
        example="400000", smallest=1_000)] = None
    current_rate: Annotated[float | None, RATE.but(
        label="That mortgage's rate", hint="It sets the penalty for breaking it, and what keeping it is worth.")] = None
    current_months_left: Annotated[int | None, Whole(
        "Months until it renews", "What is left of the term, not of the whole loan.",
        example="24", period="month", most=120)] = None
    current_segment: Annotated[Segment | None, Choice(
        "What kind of home is it?", "It sets the usual condo fee and upkeep. Left out, it is like the one you want.",
        choices=SEGMENT_LABELS)] = None
    current_bills: Annotated[float | None, Dollars(
        "Its tax, heat and condo fee, a month", "Left out, they are worked out as for the new home.",
        example="900", period="month", smallest=50, most=20_000)] = None
    down_payment_pct: float | None = None  # when the down payment was given as a share
    current_variable: Annotated[bool | None, YesNo(
        "Is that mortgage's rate variable?", "Breaking a variable one costs only three months' interest.")] = None
    current_insured: Annotated[bool | None, YesNo(
        "Is that mortgage insured?", "It is if you put less than 20% down. The insurance can move with you.")] = None
    incomes: Annotated[tuple[float, ...] | None, Several(
        "Each earner's pay, a year", "They add up to your household's income. Left out, one earner has it all.",
        example="90k, 70k", each=Dollars("", period="year", smallest=1_000))] = None
    rrsps: Annotated[tuple[float, ...] | None, Several(
        "Each buyer's RRSP", "The Home Buyers' Plan's limit is for each person, from their own RRSP.",
        example="60k, 15k", each=_SHELTERED)] = None
    living_costs: Annotated[float | None, Dollars(
        "Living costs, a month", "All but housing and debts. Left out, it follows from what you save each month.",
        example="3000", period="month", smallest=100, most=100_000)] = None
    leave_months: Annotated[int | None, Whole(
        "Months of parental leave", "Only if one is planned.", example="12", period="month", most=18)] = None
    childcare: Annotated[float | None, Dollars(
        "Childcare after it, a month", "Left out, there is none.",
        example="900", period="month", smallest=10, most=20_000)] = None
    move_by: Annotated[date | None, Day("Day you must move by", "When your lease ends, say.")] = None
    leave_earner: Annotated[Literal["higher", "lower"] | None, Choice(
        "Who would take the leave?", "Left out, it is the higher earner, which is the harder test.",
        choices={"higher": "the higher earner", "lower": "the lower earner"})] = None
    home_insurance: Annotated[float | None, Dollars(
        "Home insurance, a month", "Left out, it is a usual premium.",
        example="60", period="month", smallest=5, most=2_000)] = None
    job_loss_months: Annotated[int | None, Whole(
        "Months out of work", "Left out, it is 6.", example="6", period="month", least=1, most=24)] = None
    renewal_points: Annotated[float | None, Percent(
        "Rise in the rate at renewal", "In points. Left out, it is 2.", example="2", smallest=0.1, most=15)] = None
    repair_cost: Annotated[float | None, Dollars(
        "A large repair", "Or a condo's special assessment. Left out, it is $15,000.",
        example="15000", smallest=100)] = None
    forced_sale_years: Annotated[int | None, Whole(
        "Years until you had to sell", "Left out, it is 3.", example="2", period="year", least=1, most=10)] = None
    non_canadian: Annotated[bool | None, YesNo(
        "Is any buyer neither a citizen nor a permanent resident?", "Special rules and taxes then apply.")] = None
    # fmt: on

    @property
    def owns(self) -> bool:
        return self.current_home_value is not None

    @property
    def people(self) -> int:
        return self.buyers or max(len(self.incomes or ()), len(self.rrsps or ()), 1)

    @property
    def pays_toronto_tax(self) -> bool:
        area = ANYWHERE[self.place].area if self.place else self.area
        return area == "toronto" if self.in_toronto is None else self.in_toronto

    @property
    def rebate_share(self) -> float:
        return float(bool(self.first_time_buyer)) if self.first_time_share is None else self.first_time_share

    @property
    def any_first_time(self) -> bool:
        return bool(self.first_time_buyer or self.first_time_share)

    @property
    def down(self) -> float | Share | None:
        """The down payment as it was given."""
        return self.down_payment if self.down_payment_pct is None else Share(percent=self.down_payment_pct)

    def down_at(self, price: float) -> float | None:
        """In dollars: a share follows the price."""
        return None if self.down is None else in_dollars(self.down, price)

    def with_down(self, down: float | Share | None) -> "Profile":
        if not isinstance(down, Share):
            return self.model_copy(update={"down_payment": down, "down_payment_pct": None})
        dollars = self.price and in_dollars(down, self.price)
        return self.model_copy(update={"down_payment": dollars, "down_payment_pct": down.percent})

    def for_kind(self, segment: Segment, home_type: HomeType | None) -> "Profile":
        """Looking at another kind of home. A condo's fee and tax say nothing about a house."""
        changes: dict[str, object] = {"segment": segment, "home_type": home_type}
        if segment != self.segment:
            changes |= {"condo_fee": None, "property_tax": None}
        elif home_type == "row" != self.home_type:  # a row house is freehold
            changes["condo_fee"] = None
        return self.model_copy(update=changes)

    def looking_at(self, place: Place | None, home_type: HomeType | None) -> "Profile":
        """At the typical price of such a home in such a place. None leaves either as it is."""
        profile = self.for_kind(SEGMENT_OF[home_type], home_type) if home_type else self
        changes: dict[str, object] = {"price": None}
        if place:
            changes |= {"place": place.id, "area": place.area, "in_toronto": None if place.parent else self.in_toronto}
        return profile.model_copy(update=changes).with_down(self.down)

    @property
    def down_fits(self) -> bool:
        return self.price is None or (self.down_at(self.price) or 0) <= self.price

    @property
    def hash(self) -> str:
        return digest(self.model_dump_json(exclude_defaults=True).encode())[:16]


class Buyer(Frozen):
    id: str = "default"  # stays the same when the profile is renamed
    profile: Profile = Profile()
    local: Local | None = None  # what such homes sold for in their place: an input, recorded with the decision
