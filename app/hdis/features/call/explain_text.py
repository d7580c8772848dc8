"""A decision's trace as the terminal shows it, from the action down to the source rows."""

from collections.abc import Iterable, Iterator

from hdis.features.call import regret_words as regret
from hdis.features.call.explain import Explanation
from hdis.terminal.layout import MARKS, columns, paragraph
from hdis_shared.base.formats import capital, counted, day_name, dollars, month_name, percent
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS, SERIES
from hdis_shared.model.assessment import need
from hdis_shared.model.condition import Condition
from hdis_shared.model.decision import MARKET_GUARDS
from hdis_shared.wording import call, market, reasons, risk, turn
from hdis_shared.wording.clauses import sentence
from hdis_shared.wording.conditions import condition_text
from hdis_shared.wording.notices import data_warnings, too_old

RECENT_ROWS = 5  # a three-month trend and last month's


def as_text(trace: Explanation, *, all_rows: bool = False) -> str:
    lines = [paragraph(line) for line in _opening(trace)]
    sections = {
        "The three signs": _turn(trace),
        "The table": _table(trace),
        "Safety checks (any that fails lowers a buy to Prepare)": _guards(trace),
        risk.TITLE: _risk(trace),
        "Could you ever get a buy?": _reach(trace),
        f"Plateau score {trace.plateau.probability:.2f}": _components(trace),
        f"Buyer leverage {trace.leverage.score:.2f}": _leverage(trace),
        f"Regret balance {need(trace.regret).rms:+.2f}": _regret(trace),
        f"Source rows, as out on {day_name(trace.signals.judged_on)} when the month was judged": _sources(
            trace, all_rows
        ),
        "About the data": (paragraph(line, "  - ") for line in _data_notes(trace)),
    }
    for title, section in sections.items():
        if body := list(section):
            lines += ["", title, *body]
    version = "" if trace.policy_version == str(trace.rules) else f', version "{trace.policy_version}"'
    return "\n".join(
        [*lines, "", paragraph(f"Policy {trace.rules}{version} ({trace.policy_hash}). Not financial advice.")]
    )


def _opening(trace: Explanation) -> Iterator[str]:
    yield from call.notices(trace)
    where = f"{SEGMENT_LABELS[trace.segment]} in {AREA_LABELS[trace.figures_area]}"
    yield f"{call.title(trace)}: {where}, on {day_name(trace.as_of)}, from the figures for {month_name(trace.month)}."
    yield call.why(trace)
    if trace.entry is not None:
        yield f"Entry {trace.entry} of the ledger, on the data, profile and policy stored with it."


def _turn(trace: Explanation) -> Iterator[str]:
    if trace.turn is None:
        return
    yield paragraph(" ".join(filter(None, (turn.headline(trace.turn), turn.outlook(trace.turn, trace.as_of)))), "  ")
    for sign in turn.signs(trace.turn):
        yield paragraph(f"{sign.title}. {sign.figure}", f"    {MARKS[sign.holds]} ")
    if trace.turn.state == "waiting" and not too_old(trace.data):
        yield from (paragraph(line, "    - ") for line in turn.next_month(trace.turn))
    yield "  What confirms a turn:"
    yield from _checks(trace.turn_checks, trace)


def _check(condition: Condition, before: str = "", after: str = "") -> str:
    return paragraph(before + condition_text(condition) + after, f"    {MARKS[condition.met]} ")


def _checks(conditions: Iterable[Condition], trace: Explanation) -> Iterator[str]:
    for condition in conditions:
        series = trace.reads.get(condition.name)
        yield _check(condition, after=f" [{', '.join(series)}]" if series else "")


def _table(trace: Explanation) -> Iterator[str]:
    decision, simulated, is_open = need(trace.decision), need(trace.montecarlo), trace.turn and trace.turn.open
    reason = sentence((reasons.OPEN_ROW_WORDS if is_open else reasons.ROW_WORDS)[decision.row])
    said = [f'Row {decision.row} is the first to match, and says "{call.name(decision.table_action)}".', reason]
    if not trace.data.supply_known:
        said.append(sentence(turn.SUPPLY_UNKNOWN))
    elif trace.data.stale:
        said.append(reasons.STALE)
    elif decision.action != decision.table_action:
        said.append(f'The safety checks lower that to "{call.name(decision.action)}".')
    if trace.turn:
        said.append("Rows 3 and 4, on leverage and even regrets, are skipped while the turn is open.")
    yield paragraph(" ".join(said), "  ")
    yield "  What a buy has to get past, in order:"
    rows = {"probability": "Row 1", "p25": "Row 2", "leverage": "Row 3", "rms": "Row 5" if trace.turn else "Rows 5, 4"}
    for gate in decision.gates:
        idle = " (not binding this month, so it is ignored)" if gate.name == "p25" and not simulated.binding else ""
        yield _check(gate, f"{rows[gate.name]}. ", idle)
    yield from (_check(gate, "Row 7. ") for gate in trace.conviction_gates)


def _guards(trace: Explanation) -> Iterator[str]:
    for guard in need(trace.decision).guards:
        title = f"{reasons.GUARD_TITLES[guard.name]} [{guard.name}]"
        verdict = "passes" if guard.passed else f"FAILS. {sentence(reasons.guard(guard.name, trace, amounts=True))}"
        if trace.turn and trace.turn.open and guard.name in MARKET_GUARDS:
            yield f"  {title}: passes, as the turn is open"
            continue
        yield paragraph(f"{title}: {verdict}{'' if guard.conditions else ' (nothing to check)'}", "  ")
        yield from _checks((c for c in guard.conditions if c not in trace.turn_checks), trace)
    if unchecked := call.unchecked(trace):
        yield paragraph(unchecked, "  ")


def _reach(trace: Explanation) -> Iterator[str]:
    if reach := need(trace.decision).reach:
        yield paragraph(reach.summary, "  ")


def _components(trace: Explanation) -> Iterator[str]:
    plateau = trace.plateau
    for name, conditions in plateau.checks.items():
        points = f"{plateau.points[name]} of {trace.points_possible[name]} points"
        yield paragraph(f"{capital(market.COMPONENT_WORDS[trace.rules][name])} [{name}]: {points}", "  ")
        yield from _checks(conditions, trace)
    cap = f", capped at {plateau.probability:.2f} while rates are rising" if plateau.capped else ""
    found = "A plateau is detected." if plateau.detected else "No plateau is detected."
    yield f"  {sum(plateau.points.values())} points of 100{cap}. {found}"


def _leverage(trace: Explanation) -> Iterator[str]:
    supply = trace.signals.inventory
    basis = "over the last three months" if trace.turn else "adjusted for season"
    cuts = "no figure for price cuts" if supply.price_cut_pct is None else f"{supply.price_cut_pct:g}% had a price cut"
    if trace.leverage.stand_in:
        cuts = f"sold at {supply.sale_to_list_pct:.1f}% of asking, a stand-in for price cuts"
    days = supply.days_on_market
    values = {
        "inventory": "no figure for inventory"
        if supply.moi is None
        else f"{supply.moi:.2f} months of inventory, {basis}",
        "price_cuts": cuts,
        "days_on_market": "no figure for days on market" if days is None else f"{days:.1f} days on market, {basis}",
    }
    rows = [
        [f"{weight:g} x {trace.leverage.parts[part]:.2f}", values[part]]
        for part, weight in trace.leverage_weights.items()
    ]
    yield from columns(rows, "><")
    yield paragraph(market.negotiation(trace), "  ")


def _regret(trace: Explanation) -> Iterator[str]:
    rows = []
    for side in regret.sides(trace):
        rows.append([f"{side.title}, weighted by {side.weighted_by}", "", f"{side.share}%"])
        rows += [[f"  {row.label}", f"{dollars(row.dollars)} x {row.weight:.2f}", f"{row.share}%"] for row in side.rows]
    yield from columns(rows, "<>>")
    yield "  The balance is (waiting - buying) / (waiting + buying)."
    yield paragraph(market.mortgage_rate(trace.signals.rates), "  ")


def _risk(trace: Explanation) -> Iterator[str]:
    simulated, found = need(trace.montecarlo), need(trace.montecarlo).followed
    said = (risk.summary(trace), risk.odds(trace), risk.for_an_owner(trace), risk.limit(trace))
    yield paragraph(" ".join(filter(None, said)), "  ")
    for precedent in found.nearest if found else ():
        yield paragraph(f"{risk.precedent_name(precedent)}. {risk.what_followed(precedent)}", "    - ")
    drift = "" if found else f"a drift of {percent(simulated.drift, 2)} and "
    model = (
        f"That is the {simulated.risk_model} model over {simulated.months} months and {(found or simulated).paths:,} "
        f"paths, with {drift}a volatility of {simulated.chosen.volatility:.2%} a month."
    )
    yield paragraph(
        " ".join([model, *([risk.NO_LIBRARY] if risk.lacks_library(trace) else []), *risk.basis(trace)]), "  "
    )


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
        yield f"  {capital(SERIES[series].label)} [{series}]: {counted(len(rows), 'row')} from {rows[0].period}"
        yield from (next(lines) for _ in shown[series])
    if not all_rows:
        yield "  Older rows set the peak, yearly changes, volatility and z-scores. --all-rows lists them."


def _data_notes(trace: Explanation) -> Iterator[str]:
    yield from data_warnings(trace.data)
    if trace.data.reopened_on:
        yield f"A correction of {day_name(trace.data.reopened_on)} reopened this month; the rows above include it."
