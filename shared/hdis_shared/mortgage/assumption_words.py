"""What was assumed where a profile is silent, by profile key."""

from hdis_shared.base.formats import dollars, month_name
from hdis_shared.base.money import show
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.household import HomeToSell
from hdis_shared.mortgage.pricing import Going, Priced
from hdis_shared.policy.schema import BuyerDefaults
from hdis_shared.wording.places import assumed_price


def assumed_for_purchase(profile: Profile, going: Going, priced: Priced) -> dict[str, str]:
    deal, bills = priced.deal, priced.bills
    dated = f" of {month_name(going.rate_period)}" if going.rate_period else ""
    words = {
        "price": assumed_price(going.local) if going.local else f"the benchmark price, {dollars(float(deal.price))}",
        "down_payment": f"{show(deal.down)} down, {deal.down / deal.price:.1%} of the price",
        "mortgage_rate": f"the market's mortgage rate{dated}, {priced.rate:.2f}%",
        "amortization_years": f"{deal.years} years to repay",
        "property_tax": f"property tax of {dollars(float(12 * bills.property_tax))} a year",
        "heat": f"heat at {show(bills.heat)} a month",
        "condo_fee": f"a condo fee of {show(bills.condo_fee)} a month" if bills.condo_fee else "no condo fee",
        "closing_costs": f"{show(deal.other_costs)} of other closing costs",
    }
    if profile.place in {None, "gta"}:
        words["in_toronto"] = f"{'inside' if deal.in_toronto else 'outside'} the City of Toronto, for land transfer tax"
    if profile.first_time_share is None and not profile.owns:
        words["first_time_buyer"] = "no first-time buyer's rebate"
    if profile.income is not None:
        words["monthly_debts"] = "no other debts"
    if profile.rrsp and not profile.rrsps:
        words["rrsps"] = "one person's RRSP, for the Home Buyers' Plan's limit"
    if priced.sale and priced.sale.mortgage and priced.closing.insurance_premium:
        words["current_insured"] = "no insurance on your present mortgage to take with you"
    return _silent(profile, words | (_of_a_sale(priced.sale) if priced.sale else {}))


def _of_a_sale(sale: HomeToSell) -> dict[str, str]:
    words = {
        "cash": "no cash beyond what your sale brings",
        "current_mortgage": "no mortgage on your present home",
        "current_bills": f"bills of {dollars(sale.bills)} a month on your present home",
        "selling_cost_pct": f"a commission of {sale.commission / sale.value:.1%} and its HST on your sale",
    }
    if sale.mortgage:
        words["current_rate"] = f"a rate of {sale.rate:.2f}% on your present mortgage"
        words["current_months_left"] = "three months' interest to break your present mortgage"
        if sale.months_left:
            words["current_variable"] = "a fixed rate on your present mortgage"
    return words


def assumed_for_buyer(profile: Profile, going: Going, defaults: BuyerDefaults) -> dict[str, str]:
    rent = "no rent, since none is known" if going.rent is None else f"market rent, {dollars(going.rent)} a month"
    words = {
        **({} if profile.owns else {"rent": rent}),
        "horizon_years": f"a stay of {defaults.horizon_years} years",
        "risk_tolerance_pct": f"a fall of {defaults.risk_tolerance_pct:g}% is bearable",
        "loss_aversion": f"loss aversion of {defaults.loss_aversion:g} out of 3",
        "fomo_sensitivity": f"fear of missing out of {defaults.fomo_sensitivity:g} out of 3",
    }
    return _silent(profile, words)


def _silent(profile: Profile, words: dict[str, str]) -> dict[str, str]:
    return {
        key: text for key, text in words.items() if getattr(profile, "down" if key == "down_payment" else key) is None
    }
