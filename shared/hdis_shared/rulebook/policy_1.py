"""Policy 1: buy on a flat market in which buyers still have leverage. Old decisions replay by it: leave it as is."""

from collections.abc import Sequence

from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition, compare, recompare
from hdis_shared.model.decision import Alert, Guard, GuardName
from hdis_shared.model.market import Phase
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.signals import Signals
from hdis_shared.rulebook.base import Checks, Guards, Range, Rulebook
from hdis_shared.rulebook.market_guards import market_guards, price_held, supply
from hdis_shared.wording.clauses import sentence
from hdis_shared.wording.reasons import GUARD_WORDS, ROW_WORDS

# Its JSON speaks of the buyer in the third person.
_DOWNSIDE = "The simulated downside is more than the buyer's risk tolerance."
_FINANCING = "The buyer lacks the cash to close or would not qualify for the mortgage."


class Policy1(Rulebook):
    skipped_rows = ()
    lifted_guards = ()

    @property
    def counts_any_rise(self) -> bool:
        return self.policy.plateau.count_any_rise

    def market_checks(self, signals: Signals) -> Checks:
        method, price, stock = self.policy.plateau, signals.momentum, signals.inventory
        slope = "Recent monthly price change"
        ceiling = recompare("slope_ceiling", slope, price.slope, "<=", method.slope_band, "fraction")
        # fmt: off
        return {
            "PME": (
                recompare("slope_floor", slope, price.slope, ">=", -method.slope_band, "fraction"),
                *(() if self.counts_any_rise else (ceiling,)),
                recompare("curvature", "Change in the price trend since last month",
                          price.curvature, ">=", method.curvature_floor, "fraction"),
            ),
            "IS": (
                recompare("moi_change", "Monthly change in months of inventory",
                          stock.moi_change, "<=", method.moi_change_max, "months"),
            ),
            "SS": (
                recompare("sales_change", "Change in sales since last month",
                          stock.sales_change, ">=", method.sales_change_min, "fraction"),
                recompare("sales_deviation", "Size of the swings in sales",
                          stock.sales_deviation, "<", need(stock.previous_sales_deviation), "fraction"),
            ),
        }
        # fmt: on

    def bottom_holds(self, signals: Signals) -> bool:
        return all(c.met for guard in (supply, price_held) for c in guard(signals, self.policy.guards))

    def phase(self, detected: bool, signals: Signals) -> Phase:
        if detected:
            return "plateau"
        if signals.momentum.trend == "up":
            return "rising"
        return "stabilizing" if signals.momentum.trend == "flat" else "falling"

    def negotiating_range(self, leverage: float, sale_to_list_pct: float | None, local_pct: float | None) -> Range:
        method = self.policy.leverage
        return Range.around(method.range_slope * (leverage - method.range_origin), method.range_spread, "rule_of_thumb")

    def leverage_binds(self, state: Assessment) -> bool:
        return state.leverage.score >= self.policy.montecarlo.binding_leverage

    def owning_cost(self, purchase: Purchase) -> float:
        return purchase.monthly_cost

    def conviction_checks(self, break_even: float | None) -> tuple[Condition, ...]:
        return ()

    def market_guards(self, state: Assessment) -> Guards:
        method, streak = self.policy.guards, state.plateau.streak_months
        lasted = compare("streak", "Steady months in a row", streak, ">=", method.streak_months, "count")
        return market_guards(state, method, (lasted,))

    def guard_reason(self, name: GuardName, state: Assessment) -> str:
        return _FINANCING if name == "financing" else sentence(GUARD_WORDS[name])

    def reasons(self, row: int, failed: Sequence[Guard], state: Assessment) -> tuple[str, ...]:
        return (_DOWNSIDE if row == 2 else sentence(ROW_WORDS[row]), *(guard.reason for guard in failed))

    def alerts(self, state: Assessment) -> dict[Alert, bool]:
        return {
            "plateau_reached": state.plateau.probability >= self.policy.plateau.prepare,
            "inventory_flat": bool(state.plateau.components["IS"]),
            "rates_stopped_rising": bool(state.plateau.components["RPN"]),
        }
