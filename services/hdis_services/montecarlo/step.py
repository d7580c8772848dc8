"""The montecarlo step: what could happen to the price of the purchase that has been planned."""

from pathlib import Path

from hdis_services.montecarlo import outcomes, tiles
from hdis_services.montecarlo.precedent_paths import PrecedentPaths, paths_of
from hdis_services.montecarlo.rent_vs_buy import rent_vs_buy
from hdis_services.montecarlo.scenario import Scenario, dice_for, drift_for, perfect_plateau, scenario_for
from hdis_shared.base.frozen import settle
from hdis_shared.buyers.profile import RiskModel
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.precedents import Precedents
from hdis_shared.model.simulation import MonteCarlo, Outcome, PrecedentOutcome
from hdis_shared.mortgage.tenure import assume, stay_months
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook

_LOWS_EVERY = 6  # months


def simulate(assessment: Assessment, policy: Policy) -> Assessment:
    return _without_paths(assessment.write("montecarlo", lambda a: _risk(a, policy)))


def _without_paths(state: Assessment) -> Assessment:
    """They are the same for every buyer of a market, and would weigh on each one's events and ledger entry."""
    last_month = state.last_month and _without_paths(state.last_month)
    return state.model_copy(update={"precedents": None, "last_month": last_month})


def quantiles(assessment: Assessment, policy: Policy, model: RiskModel, month: int) -> tuple[float, float]:
    """P10 and P25 of the price change after `month` months, on the paths that `simulate` uses.

    A finished assessment no longer holds its precedents: use `precedent_prices` for those.
    """
    if month < 1:
        raise ValueError("the first simulated month is 1")
    spread = outcomes.spread(_scenario(assessment, policy, model), month)
    return spread.p10, spread.p25


def precedent_prices(precedents: Precedents, policy: Policy, month: int) -> tiles.Floats:
    """Every path's price after `month` months, lowest first. Today's is 1."""
    if month < 1:
        raise ValueError("the first simulated month is 1")
    return outcomes.ordered_prices(paths_of(precedents, policy), month)


def further_fall(precedents: Precedents, policy: Policy) -> float:
    method = need(policy.precedents)
    return outcomes.chance_of_fall(paths_of(precedents, policy), method.fall, method.fall_months)


def prepare(policy: Policy, cache_dir: Path) -> None:
    """Load JAX and compile ahead of the first simulation. Safe from any thread, any number of times."""
    with tiles.compiling:
        from hdis_services.montecarlo.compiled import keep_in

        keep_in(cache_dir / "jax")
        tiles.programs(dice_for("baseline", policy.montecarlo))


def simulations_run() -> int:
    """In this process: one for each distinct market and model, however many buyers share it."""
    return outcomes.outcome.cache_info().misses + outcomes.followed.cache_info().misses


def compilations() -> int:
    """How often this process compiled the kernel, or loaded it from the cache."""
    return tiles.compile_once.cache_info().misses


def _scenario(assessment: Assessment, policy: Policy, model: RiskModel) -> Scenario | PrecedentPaths:
    if model == "precedents":
        return paths_of(need(assessment.precedents), policy)
    return scenario_for(model, assessment.plateau.probability, assessment.signals.momentum, policy.montecarlo)


def _risk(assessment: Assessment, policy: Policy) -> MonteCarlo:
    method, wanted = policy.montecarlo, need(assessment.purchase).risk_model
    risk = MonteCarlo(
        binding=rulebook(policy).downside_binds(assessment),
        risk_model="baseline" if wanted == "precedents" and assessment.precedents is None else wanted,
        drift=drift_for(assessment.plateau.probability, method),
        paths=method.paths,
        months=method.months,
        baseline=_fixed_test(assessment, policy, "baseline"),
        stress=_fixed_test(assessment, policy, "stress"),
        precedents=assessment.precedents and _followed(assessment, assessment.precedents, policy),
        worst_fall_on_record=assessment.signals.momentum.worst_fall,
    )
    return risk if assessment.brief else risk.model_copy(update=_explanations(assessment, risk, policy))


def _fixed_test(assessment: Assessment, policy: Policy, model: RiskModel) -> Outcome:
    scenario = scenario_for(model, assessment.plateau.probability, assessment.signals.momentum, policy.montecarlo)
    return _with_loan(outcomes.outcome(scenario), scenario, assessment)


def _followed(assessment: Assessment, precedents: Precedents, policy: Policy) -> PrecedentOutcome:
    paths, method = paths_of(precedents, policy), need(policy.precedents)
    outcome, low = outcomes.followed(paths)
    earlier = range(_LOWS_EVERY, low.months, _LOWS_EVERY)
    return PrecedentOutcome(
        **dict(_with_loan(outcome, paths, assessment)),
        **dict(precedents.basis),
        paths=paths.blocks * tiles.LANES,
        further_fall=further_fall(precedents, policy),
        fall=method.fall,
        fall_months=method.fall_months,
        low_p25=low.p25,
        low_p10=low.p10,
        lows=() if assessment.brief else (*(outcomes.low_within(paths, months) for months in earlier), low),
    )


def _with_loan(outcome: Outcome, scenario: Scenario | PrecedentPaths, assessment: Assessment) -> Outcome:
    purchase = need(assessment.purchase)
    loan = (settle(purchase.loan / purchase.price), purchase.mortgage_rate, purchase.amortization_years)
    return outcome.model_copy(update={"chance_of_negative_equity": outcomes.negative_equity(scenario, *loan)})


def _explanations(assessment: Assessment, risk: MonteCarlo, policy: Policy) -> dict[str, object]:
    purchase, method, model = need(assessment.purchase), policy.rent_vs_buy, risk.risk_model
    scenario, months = _scenario(assessment, policy, model), stay_months(purchase)
    sections: dict[str, object] = {
        "at_horizon": outcomes.spread(scenario, months),
        "perfect_plateau_p25": _at_best(assessment, risk, policy),
    }
    if purchase.rent is not None:
        prices, assumed = outcomes.ordered_prices(scenario, months), assume(assessment.buyer.profile, method)
        points = method.renewal_stress_points
        sections["rent_vs_buy"] = rent_vs_buy(purchase, purchase.rent, model, prices, assumed, points)
    return sections


def _at_best(assessment: Assessment, risk: MonteCarlo, policy: Policy) -> float:
    """The downside with the turn open. Which precedents a later turn will have is not known, so it assumes no fall."""
    if risk.followed:
        return risk.downside if need(assessment.turn).open else 0.0
    return outcomes.outcome(perfect_plateau(risk.risk_model, assessment.signals.momentum, policy)).p25
