"""A message or an error as a page shows it."""

import re
from collections.abc import Callable

from markupsafe import Markup

from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable


def for_page(message: str | UserError, link: Callable[[str], str], here: str = "") -> Markup:
    """Words between backticks are set as code. An error's remedy links to the page that does the job."""
    text, remedy = (message.cause, message.remedy) if isinstance(message, UserError) else (message, None)
    parts = re.split(r"`([^`]+)`", printable(text))
    said = Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))
    if not (remedy and remedy.on_page) or (remedy.path and remedy.path == here):
        return said
    cure = Markup('<a href="{}">{}</a>').format(link(remedy.path), remedy.on_page) if remedy.path else remedy.on_page
    return Markup("{} {}").format(said, cure)
