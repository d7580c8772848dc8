"""Messages that were worded for a terminal, shown to someone who has none."""

import re
from collections.abc import Callable

from markupsafe import Markup

from hdis_shared.base.text import printable

_COMMAND = re.compile(r"`hdis ([a-z]+)[^`]*`|(?<![\w-])--[a-z]{3,}")
_PAGES = {
    **dict.fromkeys(("fetch", "import", "imports", "undo", "status", "export"), ("/data", "See the Data page.")),
    "init": ("/numbers", "See Your numbers."),
    "cost": ("/cost", "See the Cost page."),
    "whatif": ("/whatif", "See What if."),
    "local": ("/local", "See the Local page."),
    "notify": ("/notifications", "See Notifications."),
    "restore": ("", "Whoever set this page up can restore a backup."),
}


def for_page(message: str, link: Callable[[str], str], here: str = "") -> Markup:
    """A cure that names a command gives way to the page that does the same job. The cause stays."""
    text = printable(message)
    pieces = re.split(r"(?<=[.!?;:])\s+(?=[^`]*(?:`[^`]*`[^`]*)*$)", text) if _COMMAND.search(text) else [text]
    kept = " ".join(piece for piece in pieces if not _COMMAND.search(piece))
    parts = re.split(r"`([^`]+)`", re.sub(r"[;:]$", ".", kept) if len(pieces) > 1 else kept)
    said = [Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))]
    for path, words in dict.fromkeys(_PAGES[name] for name in _COMMAND.findall(text) if name in _PAGES):
        if not path:
            said.append(Markup.escape(words))
        elif path != here:
            said.append(Markup('<a href="{}">{}</a>').format(link(path), words))
    return Markup(" ").join(filter(None, said))
