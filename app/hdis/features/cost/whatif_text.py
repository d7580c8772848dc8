"""A what-if as the terminal shows it."""

from collections.abc import Iterator

from hdis.features.cost.whatif import Cell, Grid
from hdis.features.cost.whatif_axes import LABELS, value_text
from hdis.terminal.layout import columns, paragraph
from hdis_shared.base.formats import day_name, dollars, month_name
from hdis_shared.base.money import show
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.model.decision import Action
from hdis_shared.wording import call
from hdis_shared.wording.notices import SYNTHETIC, data_warnings, stale_warning


def as_text(grid: Grid) -> str:
    top = [stale_warning(grid.data), SYNTHETIC if grid.data.sample else None]
    place = f"{SEGMENT_LABELS[grid.segment]} in {AREA_LABELS[grid.data.stand_in_area or grid.area]}"
    reasons = list(dict.fromkeys(reason for cell in grid.cells for reason in cell.obstacles))
    varied = [LABELS[axis] for axis in grid.axes] if grid.crossed else ["Changing only", "To"]
    head = [*varied, *_price(grid, "Price"), "Down", "A month", "To close", "Can you afford it?", "The call"]
    rows = [_row(grid, cell, reasons) for cell in grid.cells]
    base = grid.base
    yours = f"at {dollars(base.price)} with {show(base.down_payment)} down"
    return "\n".join(
        [
            *filter(None, top),
            f"What if: {place}, {month_name(grid.month)} figures, as of {day_name(grid.as_of)}",
            paragraph(f"As you are, {yours}: {_name(grid, base.action)}. {base.why}"),
            "",
            *columns([head, *rows], ">" * (len(head) - 2) + "<<", indent=""),
            "",
            *(paragraph(reason, f"[{number}] ") for number, reason in enumerate(reasons, 1)),
            *_notes(grid),
        ]
    )


def _price(grid: Grid, text: str) -> list[str]:
    """A column of its own, where it follows from the place or the kind of home."""
    return [text] if grid.axes.keys() & {"place", "home_type"} and "price" not in grid.axes else []


def _name(grid: Grid, action: Action) -> str:
    return call.name(action, owner=grid.alternative == "staying")


def _row(grid: Grid, cell: Cell, reasons: list[str]) -> list[str]:
    varied = [value_text(axis, value) for axis, value in cell.values.items()]
    notes = "".join(f" [{reasons.index(reason) + 1}]" for reason in cell.obstacles)
    return [
        *(LABELS[axis] for axis in cell.values if not grid.crossed),
        *varied,
        *_price(grid, dollars(cell.price)),
        show(cell.down_payment),
        *map(dollars, (cell.monthly_cost, cell.cash_to_close)),
        cell.afford + notes,
        _name(grid, cell.action) + (" *" if cell.flips else ""),
    ]


def _notes(grid: Grid) -> Iterator[str]:
    flips = [
        f"  - {LABELS[flip.axis]} from {value_text(flip.axis, flip.value)} to "
        f"{value_text(flip.axis, cell.values[flip.axis])}: “{_name(grid, flip.action)}” becomes "
        f"“{_name(grid, cell.action)}”"
        for cell in grid.cells
        for flip in cell.flips
    ]
    if flips:
        yield "* Where the call flips"
        for flip in dict.fromkeys(flips):
            times = flips.count(flip)
            yield flip + (f", in {times} combinations" if times > 1 else "")
    elif all(cell.action == grid.base.action for cell in grid.cells):
        yield "None of these changes the call."
    if any(cell.afford_tone == "unknown" for cell in grid.cells):
        yield "Whether you can afford it needs your income, cash and living costs."
    if grid.skipped:
        yield f"Left out: {grid.skipped} with a down payment above the price."
    yield from map(paragraph, (*grid.assumed, *data_warnings(grid.data)))
    yield "Not financial advice."
