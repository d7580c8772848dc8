"""Withdrawing an import. The store ends up reading as if that file had never been given."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from hdis_services.ingest import income
from hdis_services.ingest.admit import admit
from hdis_services.ingest.readings import unpack
from hdis_shared.base.errors import UserError
from hdis_shared.data.imports import ImportEntry
from hdis_shared.data.observations import Ingredient, Observation
from hdis_shared.data.series import PRICES
from hdis_shared.policy.schema import Policy
from hdis_shared.stores.observations import Filed, ObservationStore, Restated
from hdis_shared.tables.errors import UnreadableError


def withdraw(store: ObservationStore, number: int | None, policy: Policy, today: date) -> ImportEntry:
    """By default the last import that is in force."""
    number = store.withdraw(number, today, partial(_restate, policy))
    return next(entry for entry in store.imports() if entry.number == number)


def _restate(policy: Policy, undone: Filed, imports: Sequence[Filed]) -> Restated:
    """A later file stored only what was new beside this one, so each is judged again without it."""
    touched = {row.series for row in undone.rows} | ({"median_income"} if undone.ingredients else set())
    touched |= set(PRICES) if touched & set(PRICES) else set()
    held: list[Observation] = []
    ingredients: list[Ingredient] = []
    restated: dict[int, list[Observation]] = {}
    for later in (each for each in imports if each is not undone):
        ingredients += later.ingredients
        rows = old = [row for row in later.rows if row.series in touched]
        if later.number > undone.number:
            rows = _judge_again(later, undone, touched, held, ingredients, policy)
        # Rows released on one day count in the order stored, so all that follow a changed import are stored again.
        if rows != old or (restated and rows):
            restated[later.number] = rows
        held += rows
    return Restated(touched, restated)


def _judge_again(
    later: Filed,
    undone: Filed,
    touched: set[str],
    held: Sequence[Observation],
    ingredients: Sequence[Ingredient],
    policy: Policy,
) -> list[Observation]:
    if later.readings is None:  # the first release kept only what a file added
        vintages = {(*row[:3], row.vintage) for row in undone.rows if row.series in PRICES}
        vintages -= {(*row[:3], row.vintage) for row in held}
        if any((*row[:3], row.vintage) in vintages for row in later.rows):
            raise _depends(later, undone)
        return [row for row in later.rows if row.series in touched]
    readings = unpack(later.readings) + (income.nominal(ingredients)[0] if later.ingredients else [])
    try:
        return admit([r for r in readings if r.series in touched], held, later.name, later.got, policy)
    except UnreadableError:
        raise _depends(later, undone) from None


def _depends(later: Filed, undone: Filed) -> UserError:
    return UserError(
        f"Import {later.number} ({later.name}) adds to the prices of import {undone.number}, and cannot stand without "
        f"them. Undo import {later.number} first. Nothing was changed."
    )
