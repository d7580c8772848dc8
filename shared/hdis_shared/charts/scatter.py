"""A few named points against two axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hdis_shared.charts import ink
from hdis_shared.charts.parts import Mark
from hdis_shared.charts.scales import ValueScale, nice_ticks, plain
from hdis_shared.charts.svg import FONT, GREY, INK, LINE_HEIGHT, RULE, add, document, serialize, text_width, write

_ABOVE, _AXIS, _RIGHT = 26, 36, 16


class Point(NamedTuple):
    label: str
    x: float
    y: float | None  # None draws an upright line at x
    mark: Mark


@dataclass(frozen=True)
class Scatter:
    """Both axes reach zero. Points are named in a legend, as they can lie on top of each other."""

    title: str
    description: str
    points: Sequence[Point]
    x_label: str
    y_label: str
    tick: Callable[[float], str] = plain
    diagonal: bool = False  # draws the line on which x equals y, and gives both axes one range
    width: float = 640
    height: float = 320
    font: str = FONT

    def svg(self) -> str:
        root = document(self.title, self.description, self.width, self.height, self.font)
        _, below = ink.legend_places(list(dict.fromkeys(point.label for point in self.points)), self.width)
        bottom = self.height - below - _AXIS
        xs, ys = [point.x for point in self.points], [point.y for point in self.points if point.y is not None]
        across, up = _ticks(xs, int(self.width / 60)), _ticks(ys, int(bottom / 40))
        if self.diagonal:
            across = up = _ticks(xs + ys, int(min(self.width / 60, bottom / 40)))
        left, right = max(text_width(self.tick(tick)) for tick in up) + 8, self.width - _RIGHT
        x, y = ValueScale(across[0], across[-1], right, left), ValueScale(up[0], up[-1], _ABOVE, bottom)
        for tick in up:
            add(
                root, "line", x1=left, x2=right, y1=y(tick), y2=y(tick), stroke=RULE if tick else GREY, stroke_width=0.6
            )
            write(root, self.tick(tick), left - 7, y(tick), "end")
        for tick in across:
            add(root, "path", d=f"M{x(tick):.1f} {bottom:.1f}v3", stroke=GREY, stroke_width=0.6)
            write(root, self.tick(tick), x(tick), bottom + 12, "middle")
        write(root, self.y_label, 0, LINE_HEIGHT / 2, fill=INK)
        write(root, self.x_label, right, bottom + 12 + LINE_HEIGHT, "end", fill=INK)
        if self.diagonal:
            add(root, "line", x1=left, x2=right, y1=bottom, y2=_ABOVE, stroke=GREY, stroke_width=0.8)
        keys = {}
        for point in self.points:
            if point.y is None:
                ink.stroke(root, f"M{x(point.x):.1f} {_ABOVE}V{bottom:.1f}", point.mark.colour, 1)
                keys[point.label] = ink.line_key(point.label, point.mark.colour, 1)
            else:
                ink.symbol(root, x(point.x), y(point.y), point.mark, 7)
                keys[point.label] = ink.mark_key(point.label, point.mark)
        ink.legend(root, list(keys.values()), self.height - below + 2, self.width)
        return serialize(root)


def _ticks(values: Sequence[float], most: int) -> list[float]:
    """With room beyond the largest, so that its mark is not cut."""
    return nice_ticks(min([0, *values]), max([0.01, *values]) * 1.05, most=min(most, 7))
