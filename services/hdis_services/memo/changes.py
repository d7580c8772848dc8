"""What changed since the last week on record, and whether that is news."""

from collections.abc import Iterable, Iterator, Sequence

from hdis_services.memo.content import Item, Need, Section, in_order, section
from hdis_services.memo.fine_print import data_for
from hdis_shared.base.formats import capital, counted, day_name, dollars, listed, month_name
from hdis_shared.base.frozen import settle
from hdis_shared.buyers.comparing import has_other_numbers
from hdis_shared.data.series import SERIES
from hdis_shared.model.assessment import Assessment, need
from hdis_shared.model.signals import Signals
from hdis_shared.model.week import Week
from hdis_shared.policy.schema import Policy
from hdis_shared.wording import call, market, turn
from hdis_shared.wording.notices import rules_changed

BRIEFLY = 3  # figures in one sentence


def what_changed(state: Assessment, weeks: Sequence[Week], policy: Policy) -> Section:
    if not weeks:
        return section("What changed", [Item(text="This is the first memo on record.", need=Need.USEFUL)])
    items = list(_changes(state, weeks[-1], policy)) or [_central("The figures and the call are the same.")]
    return section(f"What changed since {day_name(weeks[-1].as_of)}", items)


def _central(text: str) -> Item:
    return Item(text=text, need=Need.CENTRAL)


def _changes(state: Assessment, last: Week, policy: Policy) -> Iterator[Item]:
    """The call, then the causes, then what they did to this buyer, and then the rest."""
    now = Week.of(state)
    yield from map(_central, _call_and_rules(state, now, last))
    if (now.segment, now.area) != (last.segment, last.area):
        yield _central("You chose another kind of home or area, so the figures do not compare.")
        return
    if has_other_numbers(state.buyer.profile, last.numbers_hash or last.profile_hash):
        yield _central("You changed your numbers.")
    yield from map(_central, _figures(state, now, last))
    if moved := _own_figures(now, last):
        yield Item(text=_went(moved), brief=_went(moved[:BRIEFLY]), need=Need.CENTRAL)
    rest = [*_staleness(state, now, last), *(_balance(now, last, policy) if now.rules == last.rules else ())]
    yield from in_order([*rest, *_releases(state, last)], Need.CENTRAL, Need.IMPORTANT, Need.USEFUL)


def _call_and_rules(state: Assessment, now: Week, last: Week) -> Iterator[str]:
    if now.action != last.action:
        before = call.name(last.action, owner=bool(need(state.purchase).sale))
        yield f"The call went from “{before}” to “{call.title(state)}”."
    if now.rules != last.rules:  # the first decision under them has a notice of its own
        yield "The rules have changed." if state.previous_rules else rules_changed(last.rules, now.rules)
    elif now.policy_hash != last.policy_hash:
        yield "A setting of the rules was changed."


def _figures(state: Assessment, now: Week, last: Week) -> Iterator[str]:
    month, reopened = month_name(now.signals.month), state.data.reopened_on
    old, new = (dollars(round(week.signals.momentum.price, -2)) for week in (last, now))
    price = f": the benchmark went from {old} to {new}" if old != new else ""
    if now.signals.month > last.signals.month:
        yield f"The figures for {month} are out{price or f': the benchmark is still {new}'}."
    elif now.signals.month < last.signals.month:
        yield f"The stored figures now end in {month}{price}. That is a revision, not news."
    elif _read(now.signals) != _read(last.signals):
        if reopened and reopened >= last.as_of:
            yield f"Figures for {month} were corrected on {day_name(reopened)}{price}. That is a revision, not news."
        elif (now.policy_hash, now.signals.left_out) == (last.policy_hash, last.signals.left_out):
            yield f"Figures up to {month} were added or corrected{price}. That is a revision, not news."


def _own_figures(now: Week, last: Week) -> list[tuple[str, str, str]]:
    """Each that reads differently now, with its old and new value."""
    old, new = _shown(last), _shown(now)
    if all(week.own and round(week.own.price) == round(week.signals.momentum.price) for week in (last, now)):
        del new["your price"]  # it is the benchmark, which has its own line
    return [(name, old[name], figure) for name, figure in new.items() if old.get(name, figure) != figure]


def _shown(week: Week) -> dict[str, str]:
    """Those that the week has on record, the most telling first."""
    cost = {} if week.monthly_cost is None else {"your monthly cost": dollars(week.monthly_cost)}
    if not (own := week.own):
        return cost
    return {
        "your price": dollars(own.price),
        **cost,
        **({} if own.mortgage_rate is None else {"your rate": f"{own.mortgage_rate:.2f}%"}),
        **({} if own.lender_limit is None else {"the lender's limit": dollars(own.lender_limit)}),
        "your loss in a bad case": dollars(round(max(0.0, -week.p25) * own.exposure, -2)),
        "cash to close": dollars(own.cash_to_close),
    }


def _went(moved: Sequence[tuple[str, str, str]]) -> str:
    parts = (f"{name} {'from' if nth else 'went from'} {old} to {new}" for nth, (name, old, new) in enumerate(moved))
    return f"{capital(listed(parts))}."


def _balance(now: Week, last: Week, policy: Policy) -> Iterator[str]:
    yield from _signs(now, last)
    if abs(settle(move := now.regret.rms - last.regret.rms)) >= policy.memo.regret_move:
        yield f"The balance of risks moved toward {'buying' if move > 0 else 'waiting'}."
    if now.action == last.action and now.confidence != last.confidence:
        yield f"Confidence went from {last.confidence} to {now.confidence}."


def _read(signals: Signals) -> tuple[object, ...]:
    """The month's own figures, which the passing of days cannot change."""
    stock, rates, costs = signals.inventory, signals.rates, signals.affordability
    supply = stock.moi, stock.listings_year_change, stock.days_on_market, stock.sale_to_list_pct, stock.price_cut_pct
    price = signals.momentum.price, signals.momentum.slope, signals.momentum.fall_from_peak
    return *price, *supply, rates.policy_rate, rates.mortgage_rate, costs.payment_to_income, costs.rent


def _staleness(state: Assessment, now: Week, last: Week) -> Iterator[str]:
    old, was_old = {*now.stale, *now.signals.left_out}, {*last.stale, *last.signals.left_out}
    if gone := _labels(state, old - was_old):
        yield f"Now too old to use: {gone}."
    elif now.signals.overdue_days > last.signals.overdue_days and _outcome(now) != _outcome(last):
        yield "A figure that the call needs is overdue."
    if back := _labels(state, was_old - old):
        yield f"Back in use: {back}."


def _outcome(week: Week) -> tuple[object, ...]:
    return week.action, week.confidence, week.failed_guards


def _labels(state: Assessment, series: Iterable[str]) -> str:
    told = {each.series for each in data_for(state).freshness} & set(series)
    return listed(SERIES[name].label for name in SERIES if name in told)


def _signs(now: Week, last: Week) -> Iterator[str]:
    if now.signals.turn and last.signals.turn:
        before = last.signals.turn.signs.held
        flips = [(sign.name, sign.holds) for sign in turn.signs(now.signals.turn) if sign.holds != before[sign.name]]
        if now.signals.supply_known != last.signals.supply_known:  # which is no move of the market
            yield f"Supply is {'now' if now.signals.supply_known else 'no longer'} known."
            flips = [flip for flip in flips if flip[0] != "supply"]
        for holds, verbs in ((True, ("now holds", "now hold")), (False, ("no longer holds", "no longer hold"))):
            if names := [name for name, held in flips if held == holds]:
                yield f"The {listed(names)} {'signs' if len(names) > 1 else 'sign'} {verbs[len(names) > 1]}."
    else:
        for name, met in now.components.items():
            if met != last.components[name]:
                yield f"{'Now met' if met else 'No longer met'}: {market.COMPONENT_WORDS[now.rules][name]}."


def _releases(state: Assessment, last: Week) -> Iterator[str]:
    """Figures for a month that is not yet complete. A week with no list of those it knew goes by their dates."""
    known = {each.series: each.value for each in last.watch or ()}
    fresh = []
    for each in data_for(state).watch:
        old = known.get(each.series, each.value_read)
        if each.value != old and (last.watch is not None or each.released >= last.as_of):
            before = "" if old is None else f" (was {_value(each.series, old)})"
            fresh.append(f"{SERIES[each.series].label} {_value(each.series, each.value)}{before}")
    if fresh:
        more = [counted(len(fresh) - BRIEFLY, "other")] if len(fresh) > BRIEFLY else []
        yield f"Newly out, and not yet in the signs: {listed([*fresh[:BRIEFLY], *more])}."


def _value(series: str, value: float) -> str:
    if series.endswith(("_rate", "_pct")):
        return f"{value:.2f}%" if series.endswith("_rate") else f"{value:.1f}%"
    return dollars(value) if series.startswith(("benchmark", "rent", "median_income")) else f"{value:,.0f}"
