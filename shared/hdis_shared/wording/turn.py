"""The turn and its three signs, in a buyer's words."""

import math
from datetime import date
from typing import NamedTuple

from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.base.formats import capital, day_name, dollars, listed, month_name
from hdis_shared.model.turn import PriceSign, RateSign, SignName, SupplySign, Turn, TurnState
from hdis_shared.wording.clauses import month_spans, months

SIGN_LABELS: dict[SignName, str] = {"prices": "Prices", "supply": "Supply", "rates": "Rates"}
SIGN_TESTS: dict[SignName, str] = {
    "prices": "Prices have stopped falling",
    "supply": "No more homes are for sale than a year ago",
    "rates": "The Bank of Canada's rate is not rising",
}
STATE_WORDS: dict[TurnState, str] = {
    "no_correction": "No fall to wait out",
    "waiting": "Not turned yet",
    "first_month": "Turning, not yet confirmed",
    "open": "Turned",
}
NO_CORRECTION = (
    "prices are near their peak, so there is no bottom to wait for: your own numbers matter more than timing"
)
NOT_KNOWN = "Supply not known"  # in place of the turn's state
SUPPLY_UNKNOWN = "supply is not known, and there is no call to buy until it is"
_SUPPLY_TOO_FAR = "Supply cannot get there in one month."


class SignWords(NamedTuple):
    name: SignName
    label: str  # one word
    title: str  # what is so, whether or not the sign holds
    holds: bool | None  # None if it is not known
    figure: str  # a sentence


def signs(turn: Turn) -> list[SignWords]:
    each = turn.signs
    figures = {
        "prices": _prices(each.prices, each.supply.months),
        "supply": _supply(each.supply),
        "rates": _rates(each.rates),
    }
    return [
        SignWords(
            name,
            SIGN_LABELS[name],
            SIGN_TESTS[name] if holds else capital(_lack(name, turn)),
            holds if name != "supply" or each.supply.known else None,
            figures[name],
        )
        for name, holds in each.held.items()
    ]


def headline(turn: Turn) -> str:
    held = sum(turn.signs.held.values())
    if turn.state == "no_correction":
        return "There has been no real fall in prices, so there is no turn to wait for."
    if not turn.signs.supply.known:
        others = ("Neither of the other two holds", "One of the other two holds", "The other two hold")[held]
        return f"Supply, one of the three signs of a turn, is not known. {others}."
    if turn.opened:
        faded = " Not every sign holds this month, but that alone does not end it." if held < 3 else ""
        return f"The market turned in {month_name(turn.opened)}.{faded}"
    count = ("None of the three signs", "One of the three signs", "Two of the three signs", "All three signs")[held]
    return f"{count} of a turn {'holds' if held < 2 else 'hold'}."


def why_not(turn: Turn) -> str:
    """Why it is not open, as a clause."""
    if turn.state == "no_correction":
        return NO_CORRECTION
    if turn.state == "first_month":
        return "all three signs of a turn hold, but they have not lasted long enough to trust"
    return f"the market has not turned: {listed(_lack(n, turn) for n, holds in turn.signs.held.items() if not holds)}"


def open_into(turn: Turn) -> str | None:
    """The calendar month that an open turn reaches at least: when the figures for the month after its last are out."""
    return month_name(month_label(parse_month(turn.lasts_until) + 2)) if turn.lasts_until else None


def outlook(turn: Turn, as_of: date) -> str | None:
    """When the turn would open if prices went flat, or how long an open one lasts. None with no correction."""
    if not turn.signs.supply.known:
        return None
    if ends := open_into(turn):
        return f"Unless prices fall again, the turn stays open into {ends} at least."
    if turn.state == "no_correction":
        return None
    if not (turn.if_flat_month and turn.if_flat_day):
        return "If prices went flat from here, the fall would be too long past for a turn to open."
    out = "which should be out by now" if turn.if_flat_day <= as_of else f"out about {day_name(turn.if_flat_day)}"
    return (
        "If prices went flat from here and the other two signs held, the turn would open with the figures for "
        f"{month_name(turn.if_flat_month)}, {out}."
    )


def distance(turn: Turn) -> tuple[str, str]:
    """The outlook as a label and a few words."""
    if ends := open_into(turn):
        return "Turn open into at least", ends
    if turn.if_flat_month:
        return "The turn, if prices go flat", month_name(turn.if_flat_month)
    return "The turn", "Only after a fall" if turn.state == "no_correction" else "Only if prices rise"


def needs(turn: Turn, *, current: bool = True) -> list[str]:
    """What has to happen for a turn that is not open to open, with the figure that each failing sign must reach.

    Figures that are not `current` have none, since their next month is long past.
    """
    if turn.state in {"no_correction", "open"} and not turn.signs.supply.known:
        return ["The missing sales and listings are added."]
    if turn.state == "no_correction":
        return ["A buy call comes only after prices have fallen and then turned."]
    if turn.state == "first_month":
        return [f"All three signs still hold in {month_name(turn.earliest_month or '')}."]
    prices, supply, rates = turn.signs.prices, turn.signs.supply, turn.signs.rates
    regained = f"get back to their level of {months(prices.months)} before"
    steps = [step for step, due in (("stop falling", prices.slope < 0), (regained, prices.change < 0)) if due]
    wanted = {
        "prices": f"Prices {listed(steps) or 'rise'}.",
        "supply": "The missing sales and listings are added, and show no more homes for sale than a year ago."
        if supply.change is None
        else f"Homes for sale come down to last year's level (now {_gap(supply.change, 'more', 'fewer')}).",
        "rates": f"The Bank of Canada's rate is no higher than {months(rates.months)} before.",
    }
    failing = [name for name, holds in turn.signs.held.items() if not holds]
    failing.sort(key=lambda name: name != "supply" or supply.known)  # what the reader can mend comes first
    figures = {name: f" Next month, that takes {figure}." for name, figure in _to_reach(turn).items()}
    if supply.next_at_most == 0:
        figures["supply"] = f" {_SUPPLY_TOO_FAR}"
    return [wanted[name] + (figures.get(name, "") if current else "") for name in failing]


def next_month(turn: Turn) -> list[str]:
    """The failing signs' figures alone."""
    figures = _to_reach(turn).values()
    said = [f"Next month, that takes {listed(figures)}."] if figures else []
    return [*said, _SUPPLY_TOO_FAR] if turn.signs.supply.next_at_most == 0 else said


def _to_reach(turn: Turn) -> dict[SignName, str]:
    """The figure at which each failing sign would hold next month, where there is one."""
    prices, listings, rate = turn.signs.prices, turn.signs.supply.next_at_most, turn.signs.rates.next_at_most
    figures: dict[SignName, str] = {}
    if least := prices.next_at_least:
        move = least / prices.price - 1
        rise = f" (up {_size(move)})" if round(move, 4) > 0 else ""
        figures["prices"] = f"a price of at least {dollars(math.ceil(least / 100) * 100)}{rise}"
    if listings:
        above = " (last year's count was higher by then)" if listings > (turn.signs.supply.listings or 0) else ""
        figures["supply"] = f"at most {listings:,} homes for sale{above}"
    if rate is not None:
        figures["rates"] = f"a rate of at most {rate:.2f}%"
    return figures


def _lack(name: SignName, turn: Turn) -> str:
    if name == "prices":
        falling = turn.signs.prices.slope < 0
        return "prices are still falling" if falling else "prices have not yet regained recent losses"
    if name == "supply":
        return "more homes are for sale than a year ago" if turn.signs.supply.known else "supply is not known"
    if turn.signs.rates.change is None:
        return "the trend of the Bank of Canada's rate is not known"
    return "the Bank of Canada has raised its rate"


def _prices(sign: PriceSign, window: int) -> str:
    trend = f"{'Up' if sign.slope > 0 else 'Down'} {_size(sign.slope)} a month" if sign.slope else "Unchanged"
    level = f"{_gap(sign.change, 'higher', 'lower')} than" if sign.change else "the same as"
    joiner = "but" if sign.slope * sign.change < 0 else "and"
    return f"{trend} over the last {months(window)}, {joiner} {level} {months(sign.months)} ago."


def _supply(sign: SupplySign) -> str:
    if not sign.known:
        return "Too few months of listings are stored to compare with a year ago."
    change = f"{_gap(sign.change, 'more', 'fewer')} than" if sign.change else "the same as"
    if sign.only:
        same = f"in the same {months(len(sign.only))} a year ago"
        return f"{sign.listings:,.0f} for sale on average in {month_spans(sign.only)}, {change} {same}."
    return f"{sign.listings:,.0f} for sale on average over the last {months(sign.months)}, {change} a year ago."


def _rates(sign: RateSign) -> str:
    ago = f"{months(sign.months)} ago"
    if sign.rate_before is None:
        return f"{sign.rate:.2f}% now. The rate of {ago} is not stored."
    if not sign.change:
        return f"{sign.rate:.2f}%, the same as {ago}."
    return f"{sign.rate:.2f}%, {'up' if sign.change > 0 else 'down'} from {sign.rate_before:.2f}% {ago}."


def _gap(change: float, more: str, less: str) -> str:
    return f"{_size(change)} {more if change > 0 else less}"


def _size(change: float) -> str:
    """A change too small for one decimal must not read as none, since its sign decides."""
    size = 100 * abs(change)
    return "less than 0.01%" if size < 0.005 else f"{size:.{2 if size < 0.05 else 1 if size < 10 else 0}f}%"
