"""The call in a buyer's words: its name, why, and what would change it."""

from collections.abc import Iterator

from hdis_shared.base.dates import parse_month
from hdis_shared.base.formats import listed
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.decision import MARKET_GUARDS, RANK, Action, GuardName, is_buy
from hdis_shared.model.turn import Turn
from hdis_shared.wording import reach, reasons, turn
from hdis_shared.wording.clauses import months, sentence
from hdis_shared.wording.labels import ACTION_WORDS
from hdis_shared.wording.notices import SYNTHETIC, rules_changed, stale_warning, too_old

# By the name of the unmet condition. Several share a sentence, which is said once.
_NEEDS = {
    **dict.fromkeys(("slope_floor", "curvature", "slope_held"), "Prices stop weakening."),
    "slope_ceiling": "Prices level off.",
    "price_held": "Prices regain their level of some months ago.",
    "listings_year_change": "Homes for sale come down to last year's level.",
    **dict.fromkeys(("moi_change", "moi_year_change"), "Unsold homes stop piling up."),
    **dict.fromkeys(("policy_change", "mortgage_change"), "Interest rates stop rising."),
    "leverage": "Buyers gain more room to negotiate.",
    "streak": "The signs of a bottom last for longer.",
    "condo_plateau": "Condo prices steady first.",
    **dict.fromkeys(("sales_change", "sales_deviation", "sales_year_change"), "Sales pick up and hold."),
    **dict.fromkeys(("affordability_z", "rent_less_payment"), "Mortgage payments ease against incomes."),
    "p25": "The risk of a fall comes within your limit.",
    "rms": "Buying gets cheaper, or safer, beside waiting.",
}
_MOST_NEEDS = 3


def name(action: Action, *, owner: bool = False) -> str:
    return "Wait, or stay where you are" if owner and action == "WAIT_OR_RENT" else ACTION_WORDS[action]


def title(state: Assessment) -> str:
    """The name of this buyer's action."""
    return name(need(state.decision).action, owner=need(state.purchase).sale is not None)


def advice(action: Action, market: Turn | None = None) -> str:
    """What to do about it, in a few words."""
    if is_buy(action):
        return "An offer on the right home is reasonable, though prices can still fall."
    if market and market.state == "no_correction":
        return "This is no signal to buy, and no warning against it."
    if market and market.state == "first_month" and action != "PREPARE":
        return "Make no offer yet, but start getting ready."
    if action == "PREPARE":
        return "Get ready, but make no offer yet."
    return "Make no offer for now."


def why(state: Assessment) -> str:
    """One sentence, or two for a Prepare before the turn. It can hold amounts."""
    decision = need(state.decision)
    if not (state.data.supply_known or too_old(state.data)):
        return sentence(turn.SUPPLY_UNKNOWN)
    if state.data.stale:
        return "The market figures are too old to act on."
    if state.turn and not state.turn.open:
        return " ".join(filter(None, (sentence(turn.why_not(state.turn)), why_prepare(state))))
    if RANK[decision.action] < RANK[decision.table_action]:
        stopped = _stopped(state)
        if state.turn:
            return sentence(f"the market has turned, but {listed(stopped.values())}")
        return sentence(f"the scores alone would say buy, but {next(iter(stopped.values()))}")
    return sentence((reasons.OPEN_ROW_WORDS if state.turn else reasons.ROW_WORDS)[decision.row])


def why_prepare(state: Assessment) -> str | None:
    """The signs do not tell a Prepare from a Wait: the wider checks and the room to negotiate do."""
    if need(state.decision).action != "PREPARE" or state.turn is None or state.turn.open:
        return None
    return "It is Prepare because enough other checks pass, buyers can negotiate, and the risk is within your limit."


def blocks(state: Assessment) -> list[str]:
    """Whatever else stands in the way of a buy, beyond what `why` has said. A sentence each."""
    decision, stopped = need(state.decision), _stopped(state)
    row = [reasons.ROW_WORDS[decision.row]] if decision.row in {2, 5} else []
    if not state.data.supply_known:
        stopped.pop("data_health", None)
        row = []  # the table scored the market without it
    elif state.data.stale:
        stopped.pop("data_health", None)
    elif state.turn and not state.turn.open:
        stopped.pop("persistence", None)
    elif RANK[decision.action] < RANK[decision.table_action]:
        stopped = {} if state.turn else dict(list(stopped.items())[1:])
    else:
        row = []
    return [sentence(clause) for clause in (*stopped.values(), *row)]


def _stopped(state: Assessment) -> dict[GuardName, str]:
    """The failed guards as clauses. The turn speaks for all the market's."""
    return {
        guard: reasons.guard(guard, state, amounts=True)
        for guard in need(state.decision).failed_guards
        if not (state.turn and guard in MARKET_GUARDS and guard != "persistence")
    }


def what_would_change(state: Assessment, *, signs_shown: bool = False) -> list[str]:
    """For a buy, what would end it. Otherwise what has to happen: the data, the market, then the buyer's numbers.

    `signs_shown` says that the three signs stand just above, so that those that fail are not listed again.
    """
    decision = need(state.decision)
    if is_buy(decision.action):
        return ["Prices start falling again." if state.turn else "Prices slip, homes pile up, or rates rise."]
    data = ["The overdue market figures are brought up to date."] if "data_health" in decision.failed_guards else []
    cures, current = list(reach.cures(state)), not too_old(state.data)
    if state.turn and not state.data.supply_known:
        data = [] if current else data
        return [*data, *turn.needs(state.turn, current=current), *cures]
    if state.turn and state.turn.state in {"waiting", "first_month"} and _risk_must_ease(state):
        cures.insert(0, _NEEDS["p25"])
    if state.turn and state.turn.state == "waiting" and state.turn.earliest_month and signs_shown:
        lasting = months(parse_month(state.turn.earliest_month) - parse_month(state.month))
        figures = turn.next_month(state.turn) if current else []
        return [*data, " ".join([f"All three signs hold for {lasting} in a row.", *figures]), *cures]
    if state.turn and not state.turn.open:
        return [*data, *turn.needs(state.turn, current=current), *cures]
    unmet = {condition.name for condition in decision.what_would_change}
    found = decision.reach
    # Where the buyer's own numbers are the cause, the cures have said so with figures.
    if not need(state.montecarlo).binding or (found and (found.risk_tolerance_pct or found.slack_tolerance_pct)):
        unmet.discard("p25")
    if found and set(found.blocking_rows) - {2}:
        unmet.discard("rms")
    market = dict.fromkeys(words for condition, words in _NEEDS.items() if condition in unmet)
    return [*data, *list(market)[:_MOST_NEEDS], *cures]


def _risk_must_ease(state: Assessment) -> bool:
    """Before the turn, the precedents' risk is today's alone, so no cure names a tolerance for it."""
    unmet = any(gate.name == "p25" and not gate.met for gate in need(state.decision).gates)
    return unmet and need(state.montecarlo).followed is not None


def unchecked(state: Assessment) -> str | None:
    """The financing guard passes where the profile is silent, which must not read as an approval."""
    financing = need(state.purchase).financing
    halves = {"your cash to close": financing.cash, "whether you qualify for the mortgage": financing.stress_test}
    left = [half for half, verdict in halves.items() if verdict == "not checked"]
    return f"Not checked: {listed(left)}." if left else None


def notices(state: Assessment) -> list[str]:
    """What must be said before the call itself, the gravest first."""
    return [line for line in _notices(state) if line]


def _notices(state: Assessment) -> Iterator[str | None]:
    yield stale_warning(state.data)
    yield reach.warning(state)
    yield rules_changed(state.previous_rules, state.rules) if state.previous_rules else None
    yield SYNTHETIC if state.data.sample else None
