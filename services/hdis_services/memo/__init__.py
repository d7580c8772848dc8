"""Writes the weekly memo: one content model, rendered as Markdown, HTML and PDF."""

from hdis_services.memo.archive import publish
from hdis_services.memo.compose import compose
from hdis_services.memo.content import Memo
from hdis_services.memo.narrator import narrate
from hdis_services.memo.no_decision import no_decision
from hdis_services.memo.render import render

__all__ = ["Memo", "compose", "narrate", "no_decision", "publish", "render"]
