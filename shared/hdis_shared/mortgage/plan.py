"""The purchase that a decision weighs."""

from datetime import date

from hdis_shared.base.money import given
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.assessment import Assessment
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.assumption_words import assumed_for_buyer, assumed_for_purchase
from hdis_shared.mortgage.financing import debt_service
from hdis_shared.mortgage.payments import balance_factors
from hdis_shared.mortgage.pricing import Going, Pricer
from hdis_shared.mortgage.readiness import readiness
from hdis_shared.mortgage.rules import first_day, rules_on
from hdis_shared.mortgage.tenure import assume, keep_books
from hdis_shared.policy.schema import Policy


def going_of(state: Assessment) -> Going:
    signals, local = state.signals, state.buyer.local and state.buyer.local.on(state.as_of)
    period = signals.rates.for_costs.period if signals.rates.for_costs and state.rules > 1 else None
    going = Going(signals.momentum.price, signals.rates.going_rate, signals.affordability.rent, period)
    return going._replace(price=local.price, local=local) if local and local.price else going


def purchase_of(state: Assessment, policy: Policy, *, price: float | None = None) -> Purchase:
    """`price` tries another price for the same buyer."""
    profile = state.buyer.profile if price is None else state.buyer.profile.model_copy(update={"price": price})
    return purchase_at(profile, going_of(state), state.as_of, policy, brief=state.brief or price is not None)


def purchase_at(profile: Profile, going: Going, day: date, policy: Policy, *, brief: bool = False) -> Purchase:
    """`brief` leaves out readiness, which decides nothing and takes most of the time."""
    # A backtest may start before the rules on record. Its months are still judged, and say what stood in.
    rules_day, defaults = max(day, first_day()), policy.buyer
    early = {"rules": f"the mortgage rules of {first_day()}, the oldest on record"} if day < rules_day else {}
    pricer = Pricer(profile, going, rules_on(rules_day), defaults)
    priced = pricer.as_planned()
    loan, payment, income = float(priced.closing.loan), priced.payment, profile.income
    purchase = Purchase(
        price=float(priced.deal.price),
        down_payment=float(priced.deal.down),
        loan=loan,
        mortgage_rate=priced.rate,
        rate_period=going.rate_period if profile.mortgage_rate is None else None,
        amortization_years=priced.deal.years,
        payment=float(payment),
        principal=round(loan * (1 - float(balance_factors(priced.rate, priced.deal.years, 12)[-1])) / 12, 2),
        monthly_cost=float(payment + priced.bills.total),
        cash_to_close=float(priced.closing.cash_to_close),
        rent=priced.sale.staying if priced.sale else given(profile.rent, going.rent),
        contract_gds=None if income is None else debt_service(payment, priced.bills, income, pricer.rules),
        financing=priced.financing,
        funds=priced.funds,
        sale=priced.sale,
        readiness=None if brief else readiness(pricer, priced, day),
        horizon_years=given(profile.horizon_years, defaults.horizon_years),
        risk_tolerance_pct=given(profile.risk_tolerance_pct, defaults.risk_tolerance_pct),
        risk_model=profile.risk_model if policy.precedents or profile.risk_model == "stress" else "baseline",
        loss_aversion=given(profile.loss_aversion, defaults.loss_aversion),
        fomo_sensitivity=given(profile.fomo_sensitivity, defaults.fomo_sensitivity),
        assumed=assumed_for_purchase(profile, going, priced) | assumed_for_buyer(profile, going, defaults) | early,
    )
    if purchase.rent is None:
        return purchase
    books = keep_books(purchase, assume(profile, policy.rent_vs_buy))
    tie = books.break_even_yearly_change(purchase.rent) if purchase.exposure else None
    return purchase.model_copy(
        update={"break_even_yearly_change": tie, "flat_gap": float(round(books.gap(1, purchase.rent)))}
    )


def plan(assessment: Assessment, policy: Policy) -> Assessment:
    """The purchase step, which is the first of a buyer's steps."""
    return assessment.write("purchase", lambda state: purchase_of(state, policy))
