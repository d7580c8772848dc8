"""Holds a memo to its limit on words."""

from hdis_services.memo.content import Item, Memo, Need, Section
from hdis_services.memo.markdown import to_markdown

MOST_WORDS = 500


def word_count(memo: Memo) -> int:
    """The most that any format shows. Markdown's bullets and marks count, and stand in for a chart's labels."""
    captions = (part.chart.caption for part in memo.sections if part.chart)
    return len(" ".join([to_markdown(memo), *captions]).split())


def shortened(memo: Memo) -> Memo:
    """Keeps the essential items, and then as many others as fit: those needed most first, in the page's order."""
    spare = [item for part in (*memo.sections, *memo.fine_print) for item in part.items if item.need > Need.ESSENTIAL]
    room = MOST_WORDS - word_count(memo) + sum(map(_words, spare))
    dropped = []
    for item in sorted(spare, key=lambda item: item.need):
        if _words(item) <= room:
            room -= _words(item)
        else:
            dropped.append(item)
    kept = {"sections": _without(memo.sections, dropped), "fine_print": _without(memo.fine_print, dropped)}
    return memo.model_copy(update=kept)


def _words(item: Item) -> int:
    return len(f"{item.lead} {item.text}".split())


def _without(sections: tuple[Section, ...], dropped: list[Item]) -> tuple[Section, ...]:
    left = ((part, tuple(item for item in part.items if item not in dropped)) for part in sections)
    return tuple(part.model_copy(update={"items": items}) for part, items in left if items)
