"""Policy 2: buy while the turn is open."""

from collections.abc import Sequence

from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.condition import Condition, compare, recompare
from hdis_shared.model.decision import MARKET_GUARDS, Alert, Guard, GuardName
from hdis_shared.model.market import DiscountSource, Phase
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.signals import Signals
from hdis_shared.model.turn import Turn
from hdis_shared.policy.schema import TurnPolicy
from hdis_shared.rulebook.base import Checks, Guards, Range, Rulebook
from hdis_shared.rulebook.market_guards import market_guards
from hdis_shared.wording import reasons
from hdis_shared.wording.clauses import sentence

_LEVERAGE_SERIES = {"days_on_market", "sale_to_list_pct", "price_cut_pct"}


class Policy2(Rulebook):
    skipped_rows = (3, 4)  # leverage leaves as a market recovers
    lifted_guards = tuple(name for name in MARKET_GUARDS if name != "persistence")

    @property
    def counts_any_rise(self) -> bool:
        return True

    def market_checks(self, signals: Signals) -> Checks:
        method, yearly, price, stock = (
            self.policy.plateau,
            need(self.policy.year_on_year),
            signals.momentum,
            signals.inventory,
        )
        # fmt: off
        easing = recompare("curvature", "Change in the price trend, while prices slip",
                           price.curvature, ">=", method.curvature_floor, "fraction")
        return {
            "PME": (
                recompare("slope_floor", "Recent monthly price change",
                          price.slope, ">=", -method.slope_band, "fraction"),
                *((easing,) if price.slope < 0 else ()),
            ),
            "IS": (
                recompare("moi_year_change", "Months of inventory, against a year ago",
                          stock.moi_year_change, "<=", yearly.moi_change_max, "fraction"),
            ),
            "SS": (
                recompare("sales_year_change", "Sales, against a year ago",
                          stock.sales_year_change, ">=", yearly.sales_change_min, "fraction"),
            ),
        }
        # fmt: on

    def bottom_holds(self, signals: Signals) -> bool:
        return need(signals.turn).open

    def phase(self, detected: bool, signals: Signals) -> Phase:
        """Any rise counts towards a plateau here, so a rising market must be named first."""
        if signals.momentum.trend == "up":
            return "rising"
        return "plateau" if detected else "stabilizing" if signals.momentum.trend == "flat" else "falling"

    def negotiating_range(self, leverage: float, sale_to_list_pct: float | None, local_pct: float | None) -> Range:
        observed: dict[DiscountSource, float | None] = {
            "place": local_pct,
            "area": None if sale_to_list_pct is None else 100 - sale_to_list_pct,
        }
        for source, discount in observed.items():
            if discount is not None:
                return Range.around(discount / 100, self.policy.leverage.range_spread, source)
        return Range(0.0, 0.0, 0.0, "unknown")

    def leverage_binds(self, state: Assessment) -> bool:
        """A series that goes stale lowers the score. With row 3 skipped, that must not lift the veto."""
        went_stale = bool(_LEVERAGE_SERIES.intersection(state.signals.left_out))
        return (
            went_stale
            or state.signals.inventory.moi is None
            or state.leverage.score >= self.policy.montecarlo.binding_leverage
        )

    def owning_cost(self, purchase: Purchase) -> float:
        return purchase.monthly_cost - purchase.principal  # which is saving

    def conviction_checks(self, break_even: float | None) -> tuple[Condition, ...]:
        label, most = "Yearly price growth at which buying breaks even", need(self.policy.owning).conviction_growth
        return (compare("conviction_growth", label, break_even, "<=", most, "fraction"),)

    def market_guards(self, state: Assessment) -> Guards:
        turn = need(state.turn)
        if turn.open:
            return dict.fromkeys(MARKET_GUARDS, (compare("turn_open", "Turns open", 1, ">=", 1, "count"),))
        return market_guards(state, self.policy.guards, turn_checks(turn, need(self.policy.turn)))

    def guard_reason(self, name: GuardName, state: Assessment) -> str:
        return sentence(reasons.guard(name, state))

    def reasons(self, row: int, failed: Sequence[Guard], state: Assessment) -> tuple[str, ...]:
        """Until the turn opens it is the reason, and only the rows that would still stand in the way are named."""
        said = {*self.lifted_guards, *(["data_health"] if state.data.blocks_buy else [])}
        guards = [guard.reason for guard in failed if guard.name not in said]
        if not state.signals.supply_known:  # the table scored the market without it
            return tuple(guards)
        if need(state.turn).open:
            table = sentence(reasons.OPEN_ROW_WORDS[row])
            return (*guards, table) if row in {6, 7} else (table, *guards)
        return (*guards, *([sentence(reasons.ROW_WORDS[row])] if row in {2, 5} else []))

    def alerts(self, state: Assessment) -> dict[Alert, bool]:
        turn = need(state.turn)
        return {
            "plateau_reached": turn.state in {"first_month", "open"},
            "inventory_flat": turn.signs.supply.holds,
            "rates_stopped_rising": turn.signs.rates.holds,
        }


def turn_checks(turn: Turn, method: TurnPolicy) -> tuple[Condition, ...]:
    """What confirms a turn. While it is not open, at least one of them is unmet."""
    prices, supply, rates = turn.signs.prices, turn.signs.supply, turn.signs.rates
    # fmt: off
    return (
        compare("turn_correction", f"Deepest fall from the peak in the last {method.correction_months} months",
                turn.deepest_recent_fall, "<=", method.correction_fall, "fraction"),
        compare("turn_slope", "Recent monthly price change", prices.slope, ">=", method.slope_min, "fraction"),
        compare("turn_price", f"Price, against {prices.months} months ago", prices.change, ">=", 0, "fraction"),
        compare("turn_supply", "Homes for sale, against a year ago",
                supply.change, "<=", method.listings_change_max, "fraction"),
        compare("turn_rate", f"Policy rate, against {rates.months} months ago",
                rates.change, "<=", method.rate_rise_max, "points"),
        compare("turn_months", "Months in a row with all three signs",
                turn.months_held, ">=", method.confirm_months, "count"),
    )
    # fmt: on
