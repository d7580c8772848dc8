"""The headers that every response carries. Nothing inline runs, and nothing loads from another site."""

import base64
import hashlib
import re

_CLOSED = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": (
        f"{_CLOSED}; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, a browser hides the origin of our own forms
    "X-Content-Type-Options": "nosniff",
}


def document_policy(html: str, *, forms: bool = False) -> dict[str, str]:
    """For a page that stands alone: its own style sheets apply, and nothing else loads or runs."""
    sheets = re.findall(r"<style[^>]*>(.*?)</style>", html.replace("\r\n", "\n"), re.DOTALL)
    hashes = [f"'sha256-{base64.b64encode(hashlib.sha256(sheet.encode()).digest()).decode()}'" for sheet in sheets]
    styles, target = " ".join(hashes) or "'none'", "self" if forms else "none"
    return {"Content-Security-Policy": f"{_CLOSED}; style-src {styles}; img-src 'self' data:; form-action '{target}'"}
