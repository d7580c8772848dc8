"""Tables and paragraphs for a terminal. Everything passes through `printable`."""

import textwrap
from collections.abc import Iterator, Sequence

from hdis_shared.base.text import printable

WIDTH = 100
MARKS = {True: "yes", False: "no ", None: "?  "}  # before a sign or a check


def columns(rows: Sequence[Sequence[str]], align: str, indent: str = "  ") -> Iterator[str]:
    """`align` has a < or a > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{printable(text):{side}{width}}" for text, side, width in zip(row, align, widths, strict=True))
        yield (indent + "  ".join(cells)).rstrip()


def paragraph(text: str, indent: str = "", width: int = WIDTH) -> str:
    """Later lines hang under the first, past any bullet in `indent`."""
    return textwrap.fill(
        printable(text), width, initial_indent=indent, subsequent_indent=" " * len(indent), break_on_hyphens=False
    )
