"""The memo as Markdown that also reads well raw, in a terminal or a diff."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from hdis_services.memo.content import Memo, Section

WIDTH = 100
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# An underscore inside a word marks nothing, so BUY_SELECTIVE stays as it is.
_MARKUP = re.compile(r"[<>&\\`*\[\]|~@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=#+(?: |$)|[-+=]+(?: |$)))")


def to_markdown(memo: Memo) -> str:
    call = f"Action: {memo.action}" if memo.action else memo.call
    blocks = [
        *(_fill(notice, "> ", "> ") for notice in memo.notices),
        f"# {_escape(memo.title)}",
        _fill(memo.subject),
        f"**{call}.** {_escape(memo.basis)}",
        "## Summary",
        "\n".join(map(_fill, memo.summary)),
        *(block for section in (*memo.sections, *memo.fine_print) for block in _section(section)),
        _fill(memo.footer),
    ]
    return "\n\n".join(blocks) + "\n"


def _section(section: Section) -> Iterator[str]:
    yield f"## {_escape(section.title)}"
    if section.table:
        yield _table(section.table)
    lines = [f"{item.lead}: {item.text}" if item.lead else item.text for item in section.items]
    lines += [section.chart.caption] if section.chart else []
    if lines:
        yield "\n".join(_fill(line, "- ", "  ") for line in lines)


def _table(table: Sequence[Sequence[str]]) -> str:
    rows = [[_escape(cell) for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    padded = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _fill(text: str, first: str = "", rest: str = "") -> str:
    lines = textwrap.wrap(_escape(text), WIDTH - len(first), break_long_words=False, break_on_hyphens=False)
    # Wrapping can bring a dash or a number to the start of a line, where it would open a list.
    return first + f"\n{rest}".join(_OPENS_BLOCK.sub(r"\g<0>\\", line) for line in lines)


def _escape(text: str) -> str:
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), text)
