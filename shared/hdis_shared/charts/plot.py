"""Lines, bars and markers over time."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby
from xml.etree.ElementTree import Element

from hdis_shared.charts import ink
from hdis_shared.charts.parts import Band, Bars, Guide, Line, Markers, Note, Plotted, Shading, Spell, Threshold, Values
from hdis_shared.charts.scales import AxisPeriod, TimeScale, ValueScale, nice_ticks, plain
from hdis_shared.charts.svg import (
    FONT,
    FONT_SIZE,
    GREY,
    INK,
    PALETTE,
    PAPER,
    RULE,
    SHADE,
    add,
    document,
    serialize,
    text_width,
    write,
)

_ABOVE, _AXIS, _NOTE = 8, 19, 12
Extent = tuple[int, float, float]  # a bar: its period's index, and the values it runs from and to


@dataclass(frozen=True)
class Chart:
    title: str  # this and the description are for screen readers; write the visible heading yourself
    description: str
    periods: Sequence[AxisPeriod]  # oldest first
    series: Sequence[Plotted]
    guides: Sequence[Guide] = ()
    tick: Callable[[float], str] = plain
    include: Sequence[float] = ()  # values that the axis must reach, such as 0 and 1
    width: float = 640
    height: float = 220  # with the legend
    legend: bool | None = None  # None: only with more than one series
    left: float | None = None  # margins; give a chart and a grid the same ones to line their periods up
    right: float | None = None
    font: str = FONT
    spells: Sequence[Spell] = ()  # always in the legend
    notes: Sequence[Note] = ()
    areas: Sequence[Shading] = ()

    def __post_init__(self) -> None:
        for series in self.series:
            if len(series.values) != len(self.periods):
                raise ValueError(f"'{series.label}' has {len(series.values)} values for {len(self.periods)} periods")

    def svg(self) -> str:
        root = document(self.title, self.description, self.width, self.height, self.font)
        if not any(any(_known(series.values)) for series in self.series):
            write(root, "No data", self.width / 2, self.height / 2, "middle")
            return serialize(root)
        keyed = len(self.series) > 1 if self.legend is None else self.legend
        _, below = ink.legend_places(
            [s.label for s in self.series] * keyed + [s.label for s in self.spells], self.width
        )
        top, bottom = _ABOVE + (_NOTE if self.notes else 0), self.height - below - _AXIS
        ticks = nice_ticks(*self._extent(), most=min(7, int((bottom - top) / 24) + 1))
        time, value = self._time(ticks), ValueScale(ticks[0], ticks[-1], top, bottom)
        shaded = [_spell(root, spell, time, value) for spell in self.spells]
        self._backdrop(root, ticks, time, value)
        for area in self.areas:
            _area(root, area, time, value)
        keys = self._series(root, time, value)
        self._guide_labels(root, time, value)
        time.draw(root, bottom, self.width)
        for note in self.notes:
            _note(root, note, time, value)
        ink.legend(root, keys * keyed + shaded, self.height - below + 2, self.width)
        return serialize(root)

    def _extent(self) -> tuple[float, float]:
        values = [*self.include, *(edge for guide in self.guides for edge in _edges(guide))]
        values += [value for s in self.series if not isinstance(s, Bars) for _, value in _known(s.values)]
        values += [edge for spans in self._stacks() for _, start, end in spans for edge in (start, end)]
        values += [value for area in self.areas for _, value in _known([*area.high, *area.low])]
        return min(values), max(values)

    def _time(self, ticks: Sequence[float]) -> TimeScale:
        left = max(text_width(self.tick(tick)) for tick in ticks) + 6 if self.left is None else self.left
        labels = max((text_width(label) for _, label in self._margin_labels()), default=0)
        return TimeScale(self.periods, left, self.width - (labels + 6 if self.right is None else self.right))

    def _stacks(self) -> list[list[Extent]]:
        """Gains stack up from zero, and losses down."""
        reached: dict[tuple[int, bool], float] = {}
        stacks = []
        for bars in (series for series in self.series if isinstance(series, Bars)):
            spans = []
            for index, value in _known(bars.values):
                start = reached.get((index, value < 0), 0.0)
                reached[index, value < 0] = start + value
                spans.append((index, start, start + value))
            stacks.append(spans)
        return stacks

    def _backdrop(self, root: Element, ticks: Sequence[float], time: TimeScale, value: ValueScale) -> None:
        for band in (guide for guide in self.guides if isinstance(guide, Band)):
            top, height = value(max(_edges(band))), abs(value(band.low) - value(band.high))
            add(root, "rect", x=time.left, y=top, width=time.right - time.left, height=height, fill=SHADE)
        for tick in ticks:
            _level(root, time, value(tick), stroke=RULE if tick else GREY, stroke_width=0.6)
            write(root, self.tick(tick), time.left - 5, value(tick), "end")

    def _series(self, root: Element, time: TimeScale, value: ValueScale) -> list[ink.LegendKey]:
        """Bars at the back, then thresholds, lines and markers."""
        back, middle, front = add(root, "g"), add(root, "g"), add(root, "g")
        for guide in (guide for guide in self.guides if isinstance(guide, Threshold)):
            _level(middle, time, value(guide.value), stroke=INK, stroke_width=0.8, stroke_dasharray="3 3")
        colours, stacks, lines, keys = cycle(PALETTE), enumerate(self._stacks()), 0, []
        for series in self.series:
            if isinstance(series, Markers):
                _markers(front, series, time, value)
                keys.append(ink.mark_key(series.label, series.mark))
            elif isinstance(series, Line):
                colour = series.colour or next(colours)
                _line(middle, series, time, value, colour, lines)
                keys.append(ink.line_key(series.label, colour, lines))
                lines += 1
            else:
                nth, spans = next(stacks)
                fill = ink.bar_fill(root, series.colour or next(colours), nth, f"{self.title} {self.width}")
                _bars(add(back, "g", fill=fill), spans, time, value)
                keys.append(ink.bar_key(series.label, fill))
        return keys

    def _margin_labels(self) -> list[tuple[float, str]]:
        guides = [(sum(_edges(guide)) / 2, guide.label) for guide in self.guides if guide.label]
        return guides + [(list(_known(area.low))[-1][1], area.label) for area in self.areas]

    def _guide_labels(self, root: Element, time: TimeScale, value: ValueScale) -> None:
        """Each beside its guide, pushed down where it would overprint the one above."""
        free = -math.inf
        for y, label in sorted((value(level), label) for level, label in self._margin_labels()):
            write(root, label, time.right + 4, max(y, free), fill=INK)
            free = max(y, free) + FONT_SIZE + 1


def _known(values: Values) -> Iterator[tuple[int, float]]:
    return ((index, value) for index, value in enumerate(values) if value is not None and math.isfinite(value))


def _edges(guide: Guide) -> tuple[float, float]:
    return (guide.low, guide.high) if isinstance(guide, Band) else (guide.value, guide.value)


def _level(parent: Element, time: TimeScale, y: float, **look: str | float) -> None:
    add(parent, "line", x1=time.left, x2=time.right, y1=y, y2=y, **look)


def _line(parent: Element, line: Line, time: TimeScale, value: ValueScale, colour: str, nth: int) -> None:
    known = dict(_known(line.values))
    joined = {index for index in known if index - 1 in known and time.follows(index)}
    path = "".join(f"{'L' if i in joined else 'M'}{time.xs[i]:.1f} {value(known[i]):.1f}" for i in known)
    if joined:
        ink.stroke(parent, path, colour, nth)
    for alone in (index for index in known if not {index, index + 1} & joined):
        add(parent, "circle", cx=time.xs[alone], cy=value(known[alone]), r=2.2, fill=colour)


def _area(parent: Element, area: Shading, time: TimeScale, value: ValueScale) -> None:
    outline = [*_known(area.high), *reversed(list(_known(area.low)))]
    points = " ".join(f"{time.xs[index]:.1f},{value(level):.1f}" for index, level in outline)
    add(parent, "polygon", points=points, fill=area.colour, fill_opacity=str(area.opacity))


def _bars(parent: Element, spans: Sequence[Extent], time: TimeScale, value: ValueScale) -> None:
    width = min(time.slot * 0.78, 36)
    for index, start, end in spans:
        if start != end:
            top, height = value(max(start, end)), abs(value(start) - value(end))
            add(parent, "rect", x=time.xs[index] - width / 2, y=top, width=width, height=height)


def _markers(parent: Element, markers: Markers, time: TimeScale, value: ValueScale) -> None:
    radius = min(max(time.slot / 2, 5 if markers.mark.letter else 3), 6 if markers.mark.letter else 4.5)
    for index, level in _known(markers.values):
        ink.symbol(parent, time.xs[index], value(level), markers.mark, radius)


def _spell(parent: Element, spell: Spell, time: TimeScale, value: ValueScale) -> ink.LegendKey:
    for held, run in groupby(zip(spell.held, time.xs, strict=True), key=lambda pair: pair[0]):
        if held:
            xs = [x for _, x in run]
            ink.shade(
                parent,
                xs[0] - time.slot / 2,
                value.top,
                xs[-1] - xs[0] + time.slot,
                value.bottom - value.top,
                spell.colour,
            )
    return spell.label, lambda key, x, y: ink.shade(key, x - 6, y - 5.5, 12, 11, spell.colour)


def _note(parent: Element, note: Note, time: TimeScale, value: ValueScale) -> None:
    """The words are kept inside the plot, on a patch of paper so that no line runs through them."""
    x, y, half = time.xs[note.index], value(note.value), text_width(note.text) / 2
    middle = max(min(x, time.right - half), time.left + half)
    level = y + _NOTE + 1 if note.below and y + _NOTE + FONT_SIZE / 2 < value.bottom else y - _NOTE
    add(parent, "rect", x=middle - half, y=level - 6.5, width=2 * half, height=13, rx=3, fill=PAPER, fill_opacity="0.8")
    write(parent, note.text, middle, level, "middle", fill=INK, font_weight="bold")
    add(parent, "circle", cx=x, cy=y, r=3.5, fill=INK, stroke=PAPER)
