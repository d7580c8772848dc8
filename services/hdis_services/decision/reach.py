"""Could this buyer ever be told to buy? The table, rerun for a perfect plateau with the turn open."""

import math
from bisect import bisect_left
from dataclasses import dataclass

from hdis_services.decision.table import DOWNSIDE, DecisionRow, Scores, felt, match_row
from hdis_shared.base.frozen import settle
from hdis_shared.buyers.profile import RENT
from hdis_shared.forms.common import PRICE
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Guard, GuardName, Reach, is_buy
from hdis_shared.model.purchase import Purchase
from hdis_shared.mortgage.plan import purchase_of
from hdis_shared.policy.schema import Policy
from hdis_shared.rulebook import rulebook
from hdis_shared.rulebook.regret import weigh_regret
from hdis_shared.wording.reach import summary

PERSONAL: tuple[GuardName, ...] = ("financing", "short_stay")  # no market lifts these
_LEVERAGE_STEPS = 10_000
_PRICE_STEP = 1_000
_RENT_STEP = 10


@dataclass(frozen=True)
class _Plateau:
    """A market with every sign lit."""

    p25: float
    state: Assessment
    policy: Policy

    def row(self, purchase: Purchase, leverage: float, *, binding: bool) -> DecisionRow:
        state, tolerance = self.state, purchase.risk_tolerance_pct / 100
        observed = state.leverage.sale_to_list_pct, state.local.discount_pct if state.local else None
        discount = rulebook(self.policy).negotiating_range(leverage, *observed).middle
        rms = weigh_regret(purchase, 1.0, discount, self.p25, self.policy).rms
        scores = Scores(1.0, leverage, felt(self.p25, purchase), binding, tolerance, rms, turn_open=True)
        return match_row(scores, self.policy)

    def tolerance_needed(self, purchase: Purchase) -> float | None:
        """To get past the veto, in a market slack enough for it to bind."""
        vetoed = self.row(purchase, 1.0, binding=True) == DOWNSIDE
        return math.ceil(settle(-1000 * felt(self.p25, purchase))) / 10 if vetoed else None

    def regret_allows(self, purchase: Purchase) -> bool:
        return is_buy(self.row(purchase, 1.0, binding=False).action)

    def lowest_leverage(self, purchase: Purchase) -> float | None:
        """More leverage only helps, except at the step where the downside starts to bind."""
        binds = math.ceil(settle(self.policy.montecarlo.binding_leverage * _LEVERAGE_STEPS))
        if rulebook(self.policy).always_binds:
            binds = 0

        def buys(step: int) -> bool:
            return is_buy(self.row(purchase, step / _LEVERAGE_STEPS, binding=step >= binds).action)

        for steps in (range(binds), range(binds, _LEVERAGE_STEPS + 1)):
            if steps and buys(steps[-1]):
                return steps[bisect_left(steps, True, key=buys)] / _LEVERAGE_STEPS
        return None


def find_reach(state: Assessment, guards: tuple[Guard, ...], policy: Policy) -> Reach | None:
    """None when the montecarlo step left out the perfect plateau, as it does for a brief assessment."""
    p25 = need(state.montecarlo).perfect_plateau_p25
    if p25 is None:
        return None
    plateau = _Plateau(p25, state, policy)
    blocking = tuple(guard.name for guard in guards if guard.name in PERSONAL and not guard.passed)
    needed = plateau.lowest_leverage(need(state.purchase))
    seen = state.history.leverage or (state.leverage.score,)
    reach = Reach(leverage=None, months_reached=0, months_judged=len(seen), highest_leverage=max(seen))
    if needed is None or blocking:
        reach = _with_remedies(reach, state, plateau, blocking)
    else:
        found = {"leverage": needed, "months_reached": sum(each >= needed for each in seen)}
        reach = reach.model_copy(update=found | {"slack_tolerance_pct": plateau.tolerance_needed(need(state.purchase))})
    return reach.model_copy(update={"summary": summary(reach, guards, state)})


def _with_remedies(reach: Reach, state: Assessment, plateau: _Plateau, guards: tuple[GuardName, ...]) -> Reach:
    purchase = need(state.purchase)
    # Without the veto, the row shows whether regret stands in the way too.
    rows = dict.fromkeys(plateau.row(purchase, 1.0, binding=binding) for binding in (True, False))
    regret = not plateau.regret_allows(purchase)
    return reach.model_copy(
        update={
            "blocking_guards": guards,
            "blocking_rows": tuple(row.number for row in rows if not is_buy(row.action)),
            "price": _highest_price(state, plateau) if regret or "financing" in guards else None,
            "rent": _lowest_rent(purchase, plateau) if regret and purchase.sale is None else None,
            "risk_tolerance_pct": plateau.tolerance_needed(purchase),
        }
    )


def _highest_price(state: Assessment, plateau: _Plateau) -> float | None:
    profile = state.buyer.profile

    def works(price: int) -> bool:
        purchase = purchase_of(state, plateau.policy, price=price)
        return purchase.financing.passed and plateau.regret_allows(purchase)

    least = max(PRICE.least, profile.down_at(0) or 0)
    prices = range(int(need(state.purchase).price // _PRICE_STEP) * _PRICE_STEP, math.ceil(least) - 1, -_PRICE_STEP)
    # The very cheapest can fail too, since fees stay as the discount shrinks. So step down, then bisect the last step.
    stride = len(prices) // 16 + 1
    for start in range(0, len(prices), stride):
        stretch = prices[start : start + stride]
        if works(stretch[-1]):
            return float(stretch[bisect_left(stretch, True, key=works)])
    return None


def _lowest_rent(purchase: Purchase, plateau: _Plateau) -> float | None:
    rents = range(0, int(RENT.most) + 1, _RENT_STEP)
    place = bisect_left(rents, True, key=lambda rent: plateau.regret_allows(purchase.model_copy(update={"rent": rent})))
    return float(rents[place]) if place < len(rents) else None
