"""What a chart is made of. Values line up with the chart's periods; None is a gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hdis_shared.charts.svg import INK, PALE_GREEN

Values = Sequence[float | None]
MarkShape = Literal["circle", "square", "diamond", "triangle", "triangle_down", "cross", "dot"]


@dataclass(frozen=True)
class Mark:
    """A symbol. Give marks that appear together different shapes or letters."""

    shape: MarkShape = "circle"
    colour: str = INK
    hollow: bool = False
    letter: str = ""  # written inside, where the mark is large enough; best in a circle or a square


@dataclass(frozen=True)
class Line:
    label: str
    values: Values
    colour: str | None = None  # None takes the next of the palette


@dataclass(frozen=True)
class Bars:
    """Several in one chart stack, the first nearest to zero."""

    label: str
    values: Values
    colour: str | None = None


@dataclass(frozen=True)
class Markers:
    """One mark at each value. For a category a month, use one `Markers` a category, with None elsewhere."""

    label: str
    values: Values
    mark: Mark


@dataclass(frozen=True)
class Threshold:
    """A level, labelled in the right margin."""

    value: float
    label: str = ""


@dataclass(frozen=True)
class Band:
    """A shaded range, labelled in the right margin."""

    low: float
    high: float
    label: str = ""


@dataclass(frozen=True)
class Shading:
    """Shades between two curves, and is labelled in the right margin at the end of the lower."""

    label: str
    high: Values
    low: Values
    colour: str
    opacity: float


@dataclass(frozen=True)
class Spell:
    """Shades the periods in which something held, and underlines them for those who cannot tell the shade."""

    label: str
    held: Sequence[bool]
    colour: str = PALE_GREEN


@dataclass(frozen=True)
class Note:
    """Words at one point. They go above it, or below."""

    index: int  # of the period
    value: float
    text: str
    below: bool = False


Plotted = Line | Bars | Markers
Guide = Threshold | Band
