"""The worklist and a removal, for a terminal."""

from collections.abc import Iterator

from hdis.features.buyers import words
from hdis.features.buyers.removal import Removal
from hdis.features.buyers.worklist import Worklist
from hdis.terminal.layout import columns, paragraph
from hdis_shared.base.formats import listed


def listing(found: Worklist) -> Iterator[str]:
    if found.sample:
        yield "These calls are from the synthetic sample.\n"
    pressing = [line for line in found.buyers if line.attention]
    yield "Needs attention" if pressing else "Nobody needs attention."
    for line in pressing:
        yield paragraph(line.label, "  ")
        yield from (paragraph(reason.text, "    - ") for reason in line.attention)
    yield ""
    rows = [
        (
            line.label,
            line.name,
            words.call_name(line),
            words.limit(line),
            f"{words.shortfall(line)} {words.other_down(line)}".strip(),
            words.ready(line),
        )
        for line in found.buyers
    ]
    yield from columns([("Buyer", "Id", "The call", "Lender's limit", "Short by", "Cash ready"), *rows], "<<<>><", "")
    if not all(line.action for line in found.buyers):
        yield "\n`hdis decide --all` records each buyer's call, or says why there is none."
    if found.without_profile:
        gone = listed(found.without_profile)
        yield "\n" + paragraph(
            f"Records are still held for {gone}, with no profile. `hdis buyers remove ID` erases them."
        )
    if len(found.buyers) > 1:
        yield "\n" + paragraph(words.TERMS)


def preview(shown: Removal) -> Iterator[str]:
    yield paragraph(f"Removing {shown.label} erases, for good:")
    yield from (f"  - {thing}" for thing in (*shown.things, words.THE_COPIES))
    yield "It cannot reach everything:"
    yield from (paragraph(sentence, "  - ") for sentence in shown.out_of_reach)


def removed(done: Removal) -> Iterator[str]:
    yield paragraph(f"{done.label} is removed{', but not every copy has gone:' if done.left else '.'}")
    yield from (paragraph(problem, "  - ") for problem in done.left)
