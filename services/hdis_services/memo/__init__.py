"""Writes the weekly memo: one content model, rendered as Markdown, HTML and PDF."""

from hdis_services.memo.archive import publish
from hdis_services.memo.content import Memo
from hdis_services.memo.formats import render
from hdis_services.memo.length import MOST_WORDS
from hdis_services.memo.narrator import narrate
from hdis_services.memo.outline import compose
from hdis_services.memo.undecided import no_decision

__all__ = ["MOST_WORDS", "Memo", "compose", "narrate", "no_decision", "publish", "render"]
