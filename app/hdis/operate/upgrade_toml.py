"""A migration: the first two releases read a value with no quotes in a profile or a policy, and this one needs TOML."""

import re
from contextlib import suppress
from pathlib import Path

from hdis_shared.base.atomic import write_whole
from hdis_shared.base.database import BEFORE_UPGRADE, connect
from hdis_shared.base.errors import UserError
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import decode
from hdis_shared.base.toml_file import parse_toml, read_content

_KEY = r"\s*(\w[\w .-]*?)\s*[=:]\s*"
_BARE = re.compile(_KEY + r"""([^"'\[{=#\s][^"\\=#]*?)?(\s*#.*|\s*)""")
_CURLY = re.compile(_KEY + r"""[\u201c\u2018]([^"\\]*)[\u201d\u2019](\s*#.*|\s*)""")


def upgrade_toml(settings: Settings) -> None:
    """Once, while the ledger still has those releases' format. Each file as it was goes into `before-upgrade/`."""
    if not _is_old(settings):
        return
    for path in (*settings.buyers.glob("*.[tT][oO][mM][lL]"), settings.home / "policy.toml"):
        with suppress(UserError, OSError):  # whatever reads the file says what is wrong with it
            _upgrade(path, settings.home / BEFORE_UPGRADE / path.relative_to(settings.home))


def _is_old(settings: Settings) -> bool:
    with suppress(UserError), connect(settings.ledger_db) as db:
        return bool(db.execute("PRAGMA user_version").fetchone()[0] == 1)
    return False


def _upgrade(path: Path, kept: Path) -> None:
    before = read_content(path)
    if not _is_toml(before) and _is_toml(after := "\n".join([*map(_quoted, decode(before).splitlines()), ""]).encode()):
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_whole(kept, before, private=True)
        write_whole(path, after)


def _quoted(line: str) -> str:
    if _is_toml(line.encode()):
        return line
    line = "" if line.startswith("```") else re.sub(r"[\u00a0\u202f\u200b\ufeff]", " ", line)
    match = None if _is_toml(line.encode()) else _CURLY.fullmatch(line) or _BARE.fullmatch(line)
    return f'{match[1].replace(" ", "_")} = "{match[2] or ""}"{match[3]}' if match else line


def _is_toml(content: bytes) -> bool:
    with suppress(UserError):
        parse_toml(content, "")
        return True
    return False
