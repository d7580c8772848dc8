"""A decision's trace as the terminal shows it, from the action down to the source rows."""

from collections.abc import Iterable, Iterator

from hdis.actions.explain import Explanation
from hdis.terminal.decision import headline
from hdis.terminal.layout import columns, paragraph
from hdis_shared.model.assessment import need
from hdis_shared.model.condition import Condition
from hdis_shared.wording.conditions import condition_text
from hdis_shared.wording.formats import counted, dollars, percent
from hdis_shared.wording.labels import COMPONENT_WORDS
from hdis_shared.wording.notices import SYNTHETIC, data_warnings, stale_warning

RECENT_ROWS = 5  # a three-month trend and last month's
_ROWS = {"probability": "Row 1", "p25": "Row 2", "leverage": "Row 3", "rms": "Rows 5, 4"}
_DOLLARS = {
    "buy": {"downside": "a fall to P25", "extra_cost": "owning over renting"},
    "wait": {"lost_discount": "lost discount", "rent": "rent", "missed_gain": "missed gain"},
}


def as_text(trace: Explanation, *, all_rows: bool = False) -> str:
    top = [stale_warning(trace.data), SYNTHETIC if trace.data.sample else None, headline(trace)]
    lines = [line for line in top if line]
    if trace.entry is not None:
        lines.append(f"Entry {trace.entry} of the ledger, on the data, profile and policy stored with it.")
    sections = {
        "The table": _table(trace),
        "Guards (any that fails lowers a BUY to PREPARE)": _guards(trace),
        f"Plateau score {trace.plateau.probability:.2f}": _components(trace),
        f"Buyer leverage {trace.leverage.score:.2f}": _leverage(trace),
        f"Regret balance {need(trace.regret).rms:+.2f}": _regret(trace),
        f"Source rows, as out on {trace.signals.judged_on} when the month was judged": _sources(trace, all_rows),
        "About the data": (paragraph(line, "  - ") for line in _data_notes(trace)),
    }
    for title, section in sections.items():
        if body := list(section):
            lines += ["", title, *body]
    return "\n".join(
        [*lines, "", paragraph(f"Policy {trace.policy_version} ({trace.policy_hash}). Not financial advice.")]
    )


def _check(condition: Condition, before: str = "", after: str = "") -> str:
    return paragraph(before + condition_text(condition) + after, "    yes " if condition.met else "    no  ")


def _checks(conditions: Iterable[Condition], trace: Explanation) -> Iterator[str]:
    for condition in conditions:
        series = trace.reads.get(condition.name)
        yield _check(condition, after=f" [{', '.join(series)}]" if series else "")


def _table(trace: Explanation) -> Iterator[str]:
    decision, simulated = need(trace.decision), need(trace.montecarlo)
    guards = {guard.reason for guard in decision.guards}
    *stale, reason = (reason for reason in decision.reasons if reason not in guards)
    yield paragraph(f"Row {decision.row} is the first to match, and says {decision.table_action}. {reason}", "  ")
    if stale:
        yield paragraph(" ".join(stale), "  ")
    elif decision.action != decision.table_action:
        yield paragraph(f"Guards lower that to {decision.action}: {', '.join(decision.failed_guards)}.", "  ")
    yield "  What a BUY has to get past, in order:"
    for gate in decision.gates:
        idle = " (not binding this month, so it is ignored)" if gate.name == "p25" and not simulated.binding else ""
        yield _check(gate, f"{_ROWS[gate.name]}. ", idle)
    yield from (_check(gate, "Row 7. ") for gate in trace.conviction_gates)


def _guards(trace: Explanation) -> Iterator[str]:
    for guard in need(trace.decision).guards:
        verdict = "passes" if guard.passed else f"FAILS. {guard.reason}"
        yield paragraph(f"{guard.name}: {verdict}{'' if guard.conditions else ' (nothing to check)'}", "  ")
        yield from _checks(guard.conditions, trace)


def _components(trace: Explanation) -> Iterator[str]:
    plateau = trace.plateau
    for name, conditions in plateau.checks.items():
        points = f"{plateau.points[name]} of {trace.points_possible[name]} points"
        yield f"  {name}, {COMPONENT_WORDS[name]}: {points}{' (either check will do)' * (name == 'AR')}"
        yield from _checks(conditions, trace)
    cap = f", capped at {plateau.probability:.2f} while rates are rising" * plateau.capped
    found = "A plateau is detected." if plateau.detected else "No plateau is detected."
    yield f"  {sum(plateau.points.values())} points of 100{cap}. {found}"


def _leverage(trace: Explanation) -> Iterator[str]:
    supply = trace.signals.inventory
    cuts = "no figure for price cuts" if supply.price_cut_pct is None else f"{supply.price_cut_pct:g}% had a price cut"
    if trace.leverage.stand_in:
        cuts = f"sold at {supply.sale_to_list_pct:g}% of asking, a stand-in for price cuts"
    values = {
        "inventory": f"{supply.moi:.2f} months of inventory, adjusted for season",
        "price_cuts": cuts,
        "days_on_market": f"{supply.days_on_market:.1f} days on market, adjusted for season",
    }
    rows = [
        [f"{weight:g} x {trace.leverage.parts[part]:.2f}", values[part]]
        for part, weight in trace.leverage_weights.items()
    ]
    return columns(rows, "><")


def _regret(trace: Explanation) -> Iterator[str]:
    regret, purchase, simulated = need(trace.regret), need(trace.purchase), need(trace.montecarlo)
    buy, wait = (
        " + ".join(f"{dollars(regret.parts[part])} {label}" for part, label in parts.items())
        for parts in _DOLLARS.values()
    )
    lines = [
        f"Of buying early: {dollars(regret.buy)} = loss aversion {purchase.loss_aversion:g} x ({buy} x stress "
        f"weight {regret.stress_weight:.2f})",
        f"Of waiting: {dollars(regret.wait)} = fear of missing out {purchase.fomo_sensitivity:g} x ({wait})",
        "The balance is (waiting - buying) / (waiting + buying).",
        f"P25 is {percent(simulated.chosen.p25, 2)} of {dollars(purchase.price)}: the "
        f"{simulated.risk_model} model over {simulated.months} months and {simulated.paths:,} paths, with a drift of "
        f"{percent(simulated.drift, 2)} and a volatility of {simulated.chosen.volatility:.2%} a month.",
    ]
    return (paragraph(line, "  - ") for line in lines)


def _sources(trace: Explanation, all_rows: bool) -> Iterator[str]:
    table = [["Period", "Value", "Released", "Vintage", "File"]]
    shown = {series: rows if all_rows else rows[-RECENT_ROWS:] for series, rows in trace.source_rows.items()}
    for rows in shown.values():
        table += [
            [row.period, f"{row.value:,.10g}", str(row.released), row.vintage, f"{row.file} {row.place}"]
            for row in rows
        ]
    lines = columns(table, "<><<<", indent="    ")
    yield next(lines)
    for series, rows in trace.source_rows.items():
        yield f"  {series}: {counted(len(rows), 'row')} from {rows[0].period}"
        yield from (next(lines) for _ in shown[series])
    if not all_rows:
        yield "  Older rows set seasonal factors, yearly changes, volatility and z-scores. --all-rows lists them."


def _data_notes(trace: Explanation) -> Iterator[str]:
    yield from data_warnings(trace.data)
    if trace.data.reopened_on:
        yield f"A correction of {trace.data.reopened_on} reopened this month; the rows above include it."
