"""How each thing is drawn, the same in a chart and in its legend."""

import zlib
from collections.abc import Callable, Sequence
from xml.etree.ElementTree import Element

from hdis_shared.charts.parts import Mark
from hdis_shared.charts.svg import GREEN, GREY, INK, LINE_HEIGHT, PALE_GREEN, PAPER, add, number, text_width, write

Swatch = Callable[[Element, float, float], None]  # draws a sample centred on x, y
LegendKey = tuple[str, Swatch]

_DASHES = ("none", "5 3", "1.5 3", "8 3 1.5 3")
_HATCHES = ("", "M-1 1l2-2M0 6l6-6M5 7l2-2", "M2 3h2", "M-1 5l2 2M0 0l6 6M5-1l2 2", "M0 3h6", "M0 3h6M3 0v6")
_CORNERS = {
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "diamond": ((0, -1.2), (1.1, 0), (0, 1.2), (-1.1, 0)),
    "triangle": ((0, -1.15), (1.1, 0.85), (-1.1, 0.85)),
    "triangle_down": ((0, 1.15), (1.1, -0.85), (-1.1, -0.85)),
}
_SMALLEST_FOR_A_LETTER = 4.5
_SWATCH = 18


def stroke(parent: Element, path: str, colour: str, nth: int) -> None:
    dash = _DASHES[nth % len(_DASHES)]
    add(
        parent,
        "path",
        d=path,
        fill="none",
        stroke=colour,
        stroke_width=1.8,
        stroke_dasharray=dash,
        stroke_linejoin="round",
    )


def bar_fill(root: Element, colour: str, nth: int, chart: str) -> str:
    """Solid for the first bars, hatched for the rest. Ids differ by chart, as several can share a page."""
    hatch = _HATCHES[nth % len(_HATCHES)]
    if not hatch:
        return colour
    name = f"hatch-{zlib.crc32(f'{chart} {colour} {nth}'.encode(errors='replace')):08x}"
    pattern = add(add(root, "defs"), "pattern", id=name, width=6, height=6, patternUnits="userSpaceOnUse")
    add(pattern, "rect", width=6, height=6, fill=colour)
    add(pattern, "path", d=hatch, stroke=PAPER, stroke_width=1.2, stroke_opacity="0.6")
    return f"url(#{name})"


def symbol(parent: Element, x: float, y: float, mark: Mark, radius: float = 5) -> None:
    paint: dict[str, str | float] = {"fill": PAPER if mark.hollow else mark.colour, "stroke": mark.colour}
    if mark.shape == "cross":
        reach = radius * 0.75
        path = f"M{x - reach:.1f} {y - reach:.1f}L{x + reach:.1f} {y + reach:.1f}M{x - reach:.1f} {y + reach:.1f}"
        add(parent, "path", d=f"{path}L{x + reach:.1f} {y - reach:.1f}", stroke=mark.colour, stroke_width=1.5)
    elif mark.shape in _CORNERS:
        points = " ".join(f"{number(x + dx * radius)},{number(y + dy * radius)}" for dx, dy in _CORNERS[mark.shape])
        add(parent, "polygon", points=points, **paint)
    else:
        add(parent, "circle", cx=x, cy=y, r=radius if mark.shape == "circle" else min(radius, 1), **paint)
    if mark.letter and radius >= _SMALLEST_FOR_A_LETTER:
        colour = INK if mark.hollow else PAPER
        write(parent, mark.letter, x, y, "middle", fill=colour, font_size=radius * 1.5, font_weight="bold")


def shade(parent: Element, x: float, y: float, width: float, height: float, colour: str) -> None:
    add(parent, "rect", x=x, y=y, width=width, height=height, fill=colour)
    add(parent, "rect", x=x, y=y + height - 2.5, width=width, height=2.5, fill=GREEN if colour == PALE_GREEN else GREY)


def mark_key(label: str, mark: Mark) -> LegendKey:
    return label, lambda parent, x, y: symbol(parent, x, y, mark)


def line_key(label: str, colour: str, nth: int) -> LegendKey:
    return label, lambda parent, x, y: stroke(parent, f"M{x - 8:.1f} {y:.1f}h16", colour, nth)


def bar_key(label: str, fill: str) -> LegendKey:
    def swatch(parent: Element, x: float, y: float) -> None:
        add(parent, "rect", x=x - 6, y=y - 5.5, width=12, height=11, fill=fill)

    return label, swatch


def legend_places(labels: Sequence[str], width: float) -> tuple[list[tuple[float, float]], float]:
    """Where each key starts, wrapping at `width`, and the height of them all."""
    places, x, row = [], 0.0, 0
    for label in labels:
        needed = _SWATCH + 2 + text_width(label)
        if x and x + needed > width:
            x, row = 0.0, row + 1
        places.append((x, (row + 0.5) * LINE_HEIGHT))
        x += needed + 8
    return places, (row + 1) * LINE_HEIGHT + 2 if labels else 0


def legend(parent: Element, keys: Sequence[LegendKey], top: float, width: float) -> None:
    places, _ = legend_places([label for label, _ in keys], width)
    for (label, swatch), (x, y) in zip(keys, places, strict=True):
        swatch(parent, x + _SWATCH / 2, top + y)
        write(parent, label, x + _SWATCH + 2, top + y, fill=INK)
