"""Could this buyer ever be told to buy? The table, rerun for a perfect plateau."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from hdis_services.decision.table import DOWNSIDE, Row, Scores, match_row
from hdis_shared.base.frozen import settle
from hdis_shared.buyers.keys import NUMBERS
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import Guard, GuardName, Reach, is_buy
from hdis_shared.model.purchase import Purchase
from hdis_shared.model.rules.regret import weigh_regret
from hdis_shared.mortgage.purchase import plan_purchase
from hdis_shared.policy.schema import Policy
from hdis_shared.wording.formats import dollars

PERSONAL: tuple[GuardName, ...] = ("financing", "short_stay")  # no market lifts these
_LEVERAGE_STEPS = 10_000
_PRICE_STEP = 1_000
_RENT_STEP = 10


@dataclass(frozen=True)
class _Plateau:
    """A market with every sign lit."""

    p25: float
    policy: Policy

    def row(self, purchase: Purchase, leverage: float, *, binding: bool) -> Row:
        rms = weigh_regret(purchase, 1.0, leverage, self.p25, self.policy).rms
        return match_row(Scores(1.0, leverage, self.p25, binding, purchase.risk_tolerance_pct / 100, rms), self.policy)

    def regret_allows(self, purchase: Purchase) -> bool:
        return is_buy(self.row(purchase, 1.0, binding=False).action)

    def lowest_leverage(self, purchase: Purchase) -> float | None:
        """More leverage only helps, except at the step where the downside starts to bind."""
        binds = math.ceil(settle(self.policy.montecarlo.binding_leverage * _LEVERAGE_STEPS))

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
    plateau = _Plateau(p25, policy)
    blocking = tuple(guard.name for guard in guards if guard.name in PERSONAL and not guard.passed)
    needed = plateau.lowest_leverage(need(state.purchase))
    seen = state.history.leverage or (state.leverage.score,)
    reach = Reach(leverage=None, months_reached=0, months_judged=len(seen), highest_leverage=max(seen))
    if needed is None or blocking:
        reach = _with_remedies(reach, state, plateau, blocking)
    else:
        reach = reach.model_copy(update={"leverage": needed, "months_reached": sum(each >= needed for each in seen)})
    return reach.model_copy(update={"summary": _summary(reach, state, policy)})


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
            "rent": _lowest_rent(purchase, plateau) if regret else None,
            "risk_tolerance_pct": math.ceil(settle(-1000 * plateau.p25)) / 10 if DOWNSIDE in rows else None,
        }
    )


def _highest_price(state: Assessment, plateau: _Plateau) -> float | None:
    profile = state.buyer.profile

    def works(price: int) -> bool:
        purchase = plan_purchase(
            profile.model_copy(update={"price": price}), state.signals, state.as_of, plateau.policy
        )
        return purchase.financing.passed and plateau.regret_allows(purchase)

    least = max(NUMBERS["price"].least, profile.down_payment or 0)
    prices = range(int(need(state.purchase).price // _PRICE_STEP) * _PRICE_STEP, math.ceil(least) - 1, -_PRICE_STEP)
    # The very cheapest can fail too, since fees stay as the discount shrinks. So step down, then bisect the last step.
    stride = len(prices) // 16 + 1
    for start in range(0, len(prices), stride):
        stretch = prices[start : start + stride]
        if works(stretch[-1]):
            return float(stretch[bisect_left(stretch, True, key=works)])
    return None


def _lowest_rent(purchase: Purchase, plateau: _Plateau) -> float | None:
    rents = range(0, int(NUMBERS["rent"].most) + 1, _RENT_STEP)
    place = bisect_left(rents, True, key=lambda rent: plateau.regret_allows(purchase.model_copy(update={"rent": rent})))
    return float(rents[place]) if place < len(rents) else None


def _summary(reach: Reach, state: Assessment, policy: Policy) -> str:
    if reach.leverage is None:
        return " ".join(["Even a perfect plateau would not give you a BUY.", *_obstacles(reach, state, policy)])
    needed = math.ceil(settle(100 * reach.leverage)) / 100
    record = (
        f"reached that in {reach.months_reached} of the last {reach.months_judged} months"
        if reach.months_reached
        else f"has not reached that in the last {reach.months_judged} months; its best was {reach.highest_leverage:.2f}"
    )
    return f"On a perfect plateau you would get a BUY from a leverage of {needed:.2f}. Your segment {record}."


def _obstacles(reach: Reach, state: Assessment, policy: Policy) -> Iterator[str]:
    purchase = need(state.purchase)
    cheaper = f"a price of {dollars(reach.price)} or less" if reach.price else None
    if reach.risk_tolerance_pct is not None:
        yield (
            f"The simulated downside is beyond your tolerance of {purchase.risk_tolerance_pct:g}%; "
            f"it would take a tolerance of {reach.risk_tolerance_pct:g}%."
        )
    if set(reach.blocking_rows) - {DOWNSIDE.number}:
        dearer = f"a rent of {dollars(reach.rent)} or more" if reach.rent else None
        cure = " or ".join(filter(None, (cheaper, dearer)))
        yield "Waiting would never be clearly the greater regret" + (f"; it would take {cure}." if cure else ".")
    if "financing" in reach.blocking_guards:
        cure = f"it passes at {cheaper}" if cheaper else "a lower price alone would not be enough"
        yield f"The financing check fails; {cure}."
    if "short_stay" in reach.blocking_guards:
        yield f"Your stay is too short; it would take {policy.guards.stay_years:g} years."
