"""From one amount to another, a step at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from hdis_services.journey.words import value as words
from hdis_shared.base.formats import dollars
from hdis_shared.charts.svg import AMBER, BLUE, FONT, GREY, INK, add, document, serialize, text_width, write
from hdis_shared.property.sales import Valuation

_ROW = 26
LEAST_SPAN = 0.02  # of the first total, so that trifling steps look trifling
_BAR = 0.56  # of a row's height


@dataclass(frozen=True)
class Waterfall:
    """The two totals are ticks, not bars: bars from zero would leave the steps too small to see."""

    title: str
    description: str
    start: tuple[str, float]
    steps: Sequence[tuple[str, float]]
    end: str
    width: float = 560

    def svg(self) -> str:
        width, pitch = self.width, _ROW
        levels = list(accumulate((amount for _, amount in self.steps), initial=self.start[1]))
        rows = [
            (self.start[0], dollars(levels[0]), levels[0], levels[0]),
            *(
                (name, words.signed(by), level, level + by)
                for (name, by), level in zip(self.steps, levels, strict=False)
            ),
            (self.end, dollars(levels[-1]), levels[-1], levels[-1]),
        ]
        left = max(text_width(row[0]) for row in rows) + 14
        room = max(width - left - max(text_width(row[1]) for row in rows) - 18, 1)
        span = max(max(levels) - min(levels), levels[0] * LEAST_SPAN, 1)
        scale, lowest = room / span, (max(levels) + min(levels) - span) / 2
        root = document(self.title, self.description, width, pitch * len(rows), FONT)
        for number, (name, amount, before, after) in enumerate(rows):
            y, total = (number + 0.5) * pitch, number in {0, len(rows) - 1}
            x0, x1 = (left + (level - lowest) * scale for level in (before, after))
            if number:
                add(root, "path", d=f"M{x0:.1f} {y - pitch:.1f}V{y:.1f}", stroke=GREY, stroke_dasharray="2 2")
            thick, colour = max(abs(x1 - x0), 3 if total else 1.5), INK if total else BLUE if x1 >= x0 else AMBER
            box = {"x": (x0 + x1 - thick) / 2, "y": y - pitch * _BAR / 2, "width": thick, "height": pitch * _BAR}
            add(root, "rect", fill=colour, **box)
            write(root, name, 0, y, fill=INK, font_weight="bold" if total else "normal")
            write(root, amount, width - 1, y, "end", fill=INK, font_weight="bold" if total else "normal")
        return serialize(root)


def value_waterfall(valuation: Valuation) -> Waterfall:
    return Waterfall(
        title="From what the comparables sold for to this home's value",
        description=f"From {dollars(valuation.sold_for)}: {words.adjustments(valuation.adjustments)}.",
        start=("They sold for", valuation.sold_for),
        steps=words.value_steps(valuation),
        end="This home",
    )
