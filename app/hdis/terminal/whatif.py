"""A what-if as the terminal shows it."""

from collections.abc import Iterator, Sequence

from hdis.actions.whatif import Cell, Grid
from hdis.actions.whatif_axes import LABELS, value_text
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.wording.formats import dollars, month_name
from hdis_shared.wording.notices import SYNTHETIC, data_warnings, stale_warning


def as_text(grid: Grid) -> str:
    top = [stale_warning(grid.data), SYNTHETIC if grid.data.sample else None]
    place = f"{SEGMENT_LABELS[grid.segment]} in {AREA_LABELS[grid.area]}"
    return "\n".join(
        [
            *filter(None, top),
            f"What if: {place}, {month_name(grid.month)} figures, as of {grid.as_of}",
            f"As you are: {grid.base.action} (row {grid.base.row})",
            "",
            *_table([_header(grid), *(_row(grid, cell) for cell in grid.cells)]),
            "",
            *_notes(grid),
        ]
    )


def _header(grid: Grid) -> list[str]:
    varied = [LABELS[axis] for axis in grid.axes] if grid.crossed else ["Changing only", "To"]
    return [*varied, "A month", "To close", "Regret", "Row", "Action"]


def _row(grid: Grid, cell: Cell) -> list[str]:
    varied = [value_text(axis, value) for axis, value in cell.values.items()]
    action = cell.action + (" *" if cell.flips else "")
    if cell.action != cell.table_action:
        action += f" (stopped by {', '.join(cell.failed_guards)})"
    elif "financing" in cell.failed_guards:
        action += " (financing fails)"
    figures = [dollars(cell.monthly_cost), dollars(cell.cash_to_close), f"{cell.rms:+z.2f}", str(cell.row)]
    return [*(LABELS[axis] for axis in cell.values if not grid.crossed), *varied, *figures, action]


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *figures, action in rows:
        yield "  ".join([*(text.rjust(width) for text, width in zip(figures, widths, strict=False)), action])


def _notes(grid: Grid) -> Iterator[str]:
    flips = [
        f"  - {LABELS[flip.axis]} from {value_text(flip.axis, flip.value)} to "
        f"{value_text(flip.axis, cell.values[flip.axis])}: {flip.action} becomes {cell.action}"
        for cell in grid.cells
        for flip in cell.flips
    ]
    if flips:
        yield "* Where the action flips"
        for flip in dict.fromkeys(flips):
            times = flips.count(flip)
            yield flip + (f", in {times} combinations" if times > 1 else "")
    elif all(cell.action == grid.base.action for cell in grid.cells):
        yield f"None of these changes the action. {grid.reasons[0]}"
    if grid.skipped:
        yield f"Left out: {grid.skipped} with a down payment above the price."
    yield from data_warnings(grid.data)
    yield "Regret below zero means buying early is the greater regret. Not financial advice."
