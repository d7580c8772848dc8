"""The memo as Markdown that also reads well raw, in a terminal or a diff."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache

from hdis_services.memo.content import Memo, Section

WIDTH = 100
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
# What marks nothing stays as it is: an ampersand that opens no entity, or an underscore inside a word.
_MARKUP = re.compile(r"<(?! )|&(?=#?\w+;)|[\\`*\[\]|~@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=>|#+(?: |$)|[-+=]+(?: |$)))")
_BEFORE_A_LAST_NUMBER = re.compile(r" (?=\d+\.(?: |$))")
_TIE = "\N{NO-BREAK SPACE}"


def to_markdown(memo: Memo) -> str:
    blocks = [
        *(_fill(notice, "> ", "> ") for notice in memo.notices),
        f"# {_escape(memo.title)}",
        _fill(memo.subject),
        f"**{_escape(memo.call)}.**\n{_fill(' '.join(memo.summary))}",
        _fill(memo.basis),
        *(block for section in memo.sections for block in _section(section)),
        *(_fill(" ".join([f"{part.title}.", *(item.text for item in part.items)])) for part in memo.fine_print),
        _fill(memo.footer),
    ]
    return "\n\n".join(blocks) + "\n"


def _section(section: Section) -> Iterator[str]:
    """A chart is left out, with its caption."""
    lines = [f"{label}: {figure}" for label, figure in zip(*section.table, strict=True)]
    lines += [f"{item.lead} {item.text}".strip() for item in section.items]
    yield f"## {_escape(section.title)}"
    yield "\n".join(_fill(line, "- ", "  ") for line in lines)


@lru_cache(512)  # a memo is set once to count its words, and buyers share most lines
def _fill(text: str, first: str = "", rest: str = "") -> str:
    tied = _BEFORE_A_LAST_NUMBER.sub(_TIE, _escape(text))  # so that a sentence's closing year needs no backslash
    lines = textwrap.wrap(tied, WIDTH - len(first), break_long_words=False, break_on_hyphens=False)
    # Wrapping can bring a dash or a number to the start of a line, where it would open a list.
    return first + f"\n{rest}".join(_OPENS_BLOCK.sub(r"\g<0>\\", line.replace(_TIE, " ")) for line in lines)


def _escape(text: str) -> str:
    return _MARKUP.sub(lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), text)
