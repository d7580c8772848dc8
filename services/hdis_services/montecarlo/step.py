"""The montecarlo step: what could happen to the price of the purchase that has been planned."""

from pathlib import Path

from hdis_services.montecarlo import outcomes, tiles
from hdis_services.montecarlo.rent_vs_buy import rent_vs_buy
from hdis_services.montecarlo.scenario import Scenario, dice_for, drift_for, perfect_plateau, scenario_for
from hdis_shared.base.frozen import settle
from hdis_shared.buyers.profile import RiskModel
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.simulation import MonteCarlo, Outcome
from hdis_shared.mortgage.tenure import assume, stay_months
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook


def simulate(assessment: Assessment, policy: Policy) -> Assessment:
    return assessment.write("montecarlo", lambda a: _risk(a, policy))


def quantiles(assessment: Assessment, policy: Policy, model: RiskModel, month: int) -> tuple[float, float]:
    """P10 and P25 of the price change after `month` months, on the paths that `simulate` uses."""
    if month < 1:
        raise ValueError("the first simulated month is 1")
    spread = outcomes.spread(_scenario(assessment, policy, model), month)
    return spread.p10, spread.p25


def prepare(policy: Policy, cache_dir: Path) -> None:
    """Load JAX and compile ahead of the first simulation. Safe from any thread, any number of times."""
    with tiles.compiling:
        from hdis_services.montecarlo.compiled import keep_in

        keep_in(cache_dir / "jax")
        tiles.programs(dice_for("baseline", policy.montecarlo))


def simulations_run() -> int:
    """In this process: one for each distinct market and model, however many buyers share it."""
    return outcomes.outcome.cache_info().misses


def compilations() -> int:
    """How often this process compiled the kernel, or loaded it from the cache."""
    return tiles.compile_once.cache_info().misses


def _scenario(assessment: Assessment, policy: Policy, model: RiskModel) -> Scenario:
    return scenario_for(model, assessment.plateau.probability, assessment.signals.momentum, policy.montecarlo)


def _risk(assessment: Assessment, policy: Policy) -> MonteCarlo:
    rules, probability = policy.montecarlo, settle(assessment.plateau.probability)
    risk = MonteCarlo(
        binding=probability >= rules.binding_probability and rulebook(policy).leverage_binds(assessment),
        risk_model=need(assessment.purchase).risk_model,
        drift=drift_for(probability, rules),
        paths=rules.paths,
        months=rules.months,
        baseline=_outcome(assessment, policy, "baseline"),
        stress=_outcome(assessment, policy, "stress"),
        worst_fall_on_record=assessment.signals.momentum.worst_fall,
    )
    return risk if assessment.brief else risk.model_copy(update=_explanations(assessment, policy))


def _outcome(assessment: Assessment, policy: Policy, model: RiskModel) -> Outcome:
    scenario, purchase = _scenario(assessment, policy, model), need(assessment.purchase)
    loan = (settle(purchase.loan / purchase.price), purchase.mortgage_rate, purchase.amortization_years)
    return outcomes.outcome(scenario).model_copy(
        update={"chance_of_negative_equity": outcomes.negative_equity(scenario, *loan)}
    )


def _explanations(assessment: Assessment, policy: Policy) -> dict[str, object]:
    purchase, rules = need(assessment.purchase), policy.rent_vs_buy
    scenario, months = _scenario(assessment, policy, purchase.risk_model), stay_months(purchase)
    perfect = perfect_plateau(purchase.risk_model, assessment.signals.momentum, policy)
    sections: dict[str, object] = {
        "at_horizon": outcomes.spread(scenario, months),
        "perfect_plateau_p25": outcomes.outcome(perfect).p25,
    }
    if purchase.rent is not None:
        prices, assumed = outcomes.ordered_prices(scenario, months), assume(assessment.buyer.profile, rules)
        sections["rent_vs_buy"] = rent_vs_buy(purchase, purchase.rent, prices, assumed, rules.renewal_stress_points)
    return sections
