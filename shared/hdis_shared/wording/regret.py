"""The balance of the two regrets. It has no dollar total, which would read as the price of waiting."""

from datetime import date

from hdis_shared.base.formats import day_name
from hdis_shared.model.decision import Position, Regret
from hdis_shared.wording.clauses import sentence

POSITION_WORDS: dict[Position, str] = {
    "late_decline": "buying early is the greater regret",
    "decision_zone": "the two regrets are about even",
    "post_plateau": "waiting is the greater regret",
}


def balance(regret: Regret) -> str:
    return sentence(f"{POSITION_WORDS[regret.position]}: {regret.rms:+z.2f} on a scale of -1 to +1")


def trend(regret: Regret, before: Regret, day: date) -> str:
    if not (move := round(regret.rms, 2) - round(before.rms, 2)):
        return f"Unchanged since {day_name(day)}."
    return f"{'Up' if move > 0 else 'Down'} from {before.rms:+z.2f} on {day_name(day)}."
