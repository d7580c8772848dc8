"""Every buyer's call, one to a line, and as JSON."""

import json
from collections.abc import Sequence

from hdis.features.call import decide_text as decision
from hdis.features.call.decide_all import BuyerOutcome
from hdis.terminal.layout import columns, paragraph
from hdis_shared.base.formats import capital, counted, day_name, listed
from hdis_shared.wording import call
from hdis_shared.wording.briefing import market_of
from hdis_shared.wording.notices import SYNTHETIC, stale_warning

_NAMES_SHOWN = 5


def as_json(outcomes: Sequence[BuyerOutcome]) -> str:
    """What `hdis decide --json` gives for each, with `error` added. A buyer with no decision has only those two."""
    rows = [
        (json.loads(decision.as_json(each.assessment)) if each.assessment else {"buyer": {"id": each.who.id}})
        | {"error": each.problem}
        for each in outcomes
    ]
    return json.dumps(rows, indent=2)


def as_text(outcomes: Sequence[BuyerOutcome]) -> str:
    case, decided = outcomes[0].case, [each.assessment for each in outcomes if each.assessment]
    notices = [*dict.fromkeys(stale_warning(state.data) for state in decided), case.settings.sample and SYNTHETIC]
    table = columns([("Buyer", "Call", "Market"), *map(_row, outcomes)], "<<<", indent="")
    kept = "Recorded" if case.live and decided else "Nothing was recorded"
    closing = f"{counted(len(decided), 'decision')} as of {day_name(case.as_of)}. {kept}. Not financial advice."
    return "\n".join([*(paragraph(notice) for notice in notices if notice), *table, "", closing])


def problems(outcomes: Sequence[BuyerOutcome]) -> str:
    """Each said once, with those whom it stopped."""
    stopped: dict[str, list[str]] = {}
    for each in outcomes:
        if each.problem:
            stopped.setdefault(each.problem, []).append(each.who.name)
    return "\n".join(f"No decision for {_some(names)}. {problem}" for problem, names in stopped.items())


def _row(outcome: BuyerOutcome) -> tuple[str, str, str]:
    if (state := outcome.assessment) is None:
        return outcome.who.name, "No decision", ""
    return outcome.who.name, call.title(state), capital(market_of(state.segment, state.figures_area))


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return listed([*names[:_NAMES_SHOWN], counted(more, "other")] if more > 0 else names)
