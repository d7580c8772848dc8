"""From a value to an opening offer and a price at which to walk away."""

from hdis_services.journey.models.advice import Offer, Risk, ValueAdvice
from hdis_services.journey.words.risks import risk
from hdis_services.journey.words.value import no_offer
from hdis_shared.data.place_figures import Local
from hdis_shared.property.sales import Valuation

USUAL_ROOM_PCT = 2.0  # under the estimate, with no local figure to go by
MOST_ROOM_PCT = 6.0
WALK_AWAY_SHARE = 1 / 3  # of the way from the estimate to the top of the range


def _thousands(amount: float) -> float:
    return max(amount // 1000 * 1000, 0)


def advise_offer(
    valuation: Valuation,
    *,
    asking_price: float | None = None,
    local: Local | None = None,
    ceiling: float | None = None,
    repairs: float = 0,
    price: float | None = None,
    credit: float = 0,
) -> ValueAdvice:
    """`ceiling` is the most that the buyer can finance. `repairs` are serious ones, which the comparables lacked."""
    if valuation.doubt:
        return ValueAdvice(
            valuation=valuation, offer=None, risks=(risk("value", "no_offer", no_offer(valuation.doubt)),)
        )
    fetched = valuation.against_asking.median_pct if valuation.against_asking else None
    discount = round(100 - fetched, 1) if fetched else local.discount_pct if local else None
    room = USUAL_ROOM_PCT if discount is None else min(max(discount, 0), MOST_ROOM_PCT)
    by_range = valuation.estimate + (valuation.high - valuation.estimate) * WALK_AWAY_SHARE
    dearest = max(each.adjusted_price for each in valuation.comparables)
    worth = _thousands(min(by_range, dearest) - repairs)
    walk_away = worth if ceiling is None else min(worth, _thousands(ceiling))
    starts = {"estimate": (valuation.estimate, room)}
    if asking_price:  # where homes sell over asking, an offer under it goes nowhere
        starts["asking"] = asking_price, room if discount is None else min(discount, room)
    openings = {name: start * (1 - off / 100) - repairs for name, (start, off) in starts.items()}
    lowest = min(openings, key=lambda name: openings[name])
    offer = Offer(
        opening=min(_thousands(openings[lowest]), walk_away),
        opening_by=lowest if openings[lowest] <= walk_away else "walk_away",
        walk_away=walk_away,
        walk_away_by="value" if walk_away == worth else "financing",
        at_dearest=dearest < by_range,
        comparables_pct=fetched,
        discount_pct=starts[lowest][1],
        asking_price=asking_price,
        repairs=repairs,
        ceiling=ceiling,
        local=local,
    )
    risks: list[Risk] = []
    if price and price > valuation.high:
        risks.append(risk("value", "above_range", amount=price - valuation.high))
    elif price and price - credit > walk_away:
        risks.append(risk("value", "above_walk_away", amount=price - credit - walk_away))
    return ValueAdvice(valuation=valuation, offer=offer, risks=tuple(risks))
