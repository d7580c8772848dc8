"""Categories over time: one row is a strip, several are a grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hdis_shared.charts import ink
from hdis_shared.charts.parts import Mark
from hdis_shared.charts.scales import AxisPeriod, TimeScale
from hdis_shared.charts.svg import FONT, INK, SHADE, add, document, serialize, text_width, write

_AXIS = 19


@dataclass(frozen=True)
class MarkGrid:
    title: str
    description: str
    periods: Sequence[AxisPeriod]
    rows: Mapping[str, Sequence[str | None]]  # a row's label: its category in each period, or None for a blank
    marks: Mapping[str, Mark]  # a category, as the legend names it: its mark
    width: float = 640
    row_height: float = 16
    legend: bool = True
    left: float | None = None
    right: float = 6
    font: str = FONT

    def __post_init__(self) -> None:
        for label, cells in self.rows.items():
            if len(cells) != len(self.periods):
                raise ValueError(f"'{label}' has {len(cells)} cells for {len(self.periods)} periods")
            if unknown := {cell for cell in cells if cell is not None} - set(self.marks):
                raise ValueError(f"'{label}' has categories with no mark: {', '.join(sorted(unknown))}")

    def svg(self) -> str:
        keys = [ink.mark_key(label, mark) for label, mark in self.marks.items() if self.legend]
        _, below = ink.legend_places([label for label, _ in keys], self.width)
        bottom = len(self.rows) * self.row_height + 1
        root = document(self.title, self.description, self.width, bottom + _AXIS + below, self.font)
        left = max(map(text_width, self.rows), default=0) + 6 if self.left is None else self.left
        time = TimeScale(self.periods, left, self.width - self.right)
        radius = max(min(time.slot * 0.42, self.row_height * 0.36), 1)
        for row, (label, cells) in enumerate(self.rows.items()):
            top, middle = row * self.row_height, (row + 0.5) * self.row_height
            if row % 2:
                add(root, "rect", x=left, y=top, width=time.right - left, height=self.row_height, fill=SHADE)
            write(root, label, left - 5, middle, "end", fill=INK)
            for x, cell in zip(time.xs, cells, strict=True):
                if cell is not None:
                    ink.symbol(root, x, middle, self.marks[cell], radius)
        time.draw(root, bottom, self.width)
        ink.legend(root, keys, bottom + _AXIS + 2, self.width)
        return serialize(root)
