"""Chooses a renderer. Each is imported when first used, so Markdown waits for neither jinja nor typst."""

from hdis_services.memo.content import Memo
from hdis_services.memo.markdown import to_markdown
from hdis_shared.model.memo import Format


def render(memo: Memo, kind: Format) -> bytes:
    if kind == "pdf":
        from hdis_services.memo.pdf import to_pdf

        return to_pdf(memo)
    if kind == "html":
        from hdis_services.memo.html import to_html

        return to_html(memo).encode()
    return to_markdown(memo).encode()
