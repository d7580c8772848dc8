"""Chooses a renderer. Markdown waits for neither jinja nor typst to load."""

from pathlib import Path

from hdis_services.memo.content import Memo
from hdis_services.memo.markdown import to_markdown
from hdis_shared.base.typeset import typeset
from hdis_shared.model.memo import MemoFormat


def render(memo: Memo, kind: MemoFormat) -> bytes:
    if kind == "pdf":
        return typeset(Path(__file__).with_name("memo.typ"), memo)
    if kind == "html":
        from hdis_services.memo.html import to_html

        return to_html(memo).encode()
    return to_markdown(memo).encode()
