"""Holds a memo to its limit on words."""

from hdis_services.memo.content import Item, Memo, Need, Section
from hdis_services.memo.markdown import to_markdown

MOST_WORDS = 500


def word_count(memo: Memo) -> int:
    """The most that any format shows. Markdown's bullets and marks count, and stand in for a chart's labels."""
    captions = (part.chart.caption for part in memo.sections if part.chart)
    return len(" ".join([to_markdown(memo), *captions]).split())


def shortened(memo: Memo) -> Memo:
    """Keeps the essential items, and then as many others as fit: those needed most first, in the page's order.

    An item goes in briefly at its own need, and in full at the next.
    """
    spare = [item for part in (*memo.sections, *memo.fine_print) for item in part.items if item.need > Need.ESSENTIAL]
    in_lists = {item for part in memo.sections for item in part.items}

    def words(item: Item, text: str | None) -> int:
        return 0 if text is None else len(f"{item.lead} {text}".split()) + (item in in_lists)  # its bullet

    room = MOST_WORDS - word_count(memo) + sum(words(item, item.text) for item in spare)
    offers = [(int(item.need), item, item.brief or item.text) for item in spare]
    offers += [(item.need + 1, item, item.text) for item in spare if item.brief]
    texts: dict[Item, str | None] = dict.fromkeys(spare)
    for _, item, text in sorted(offers, key=lambda offer: offer[0]):
        if (more := words(item, text) - words(item, texts[item])) <= room:
            room, texts[item] = room - more, text
    kept = {"sections": _worded(memo.sections, texts), "fine_print": _worded(memo.fine_print, texts)}
    return memo.model_copy(update=kept)


def _worded(sections: tuple[Section, ...], texts: dict[Item, str | None]) -> tuple[Section, ...]:
    def items(part: Section) -> tuple[Item, ...]:
        worded = ((item, texts.get(item, item.text)) for item in part.items)
        return tuple(item.model_copy(update={"text": text}) for item, text in worded if text is not None)

    return tuple(part.model_copy(update={"items": left}) for part in sections if (left := items(part)))
