"""One folder a feature, with its actions, commands, terminal text, pages and templates.

A module named `command` or `*_command` has `register(commands)`, and imports heavy code only when it runs.
A module named `page` or `*_page` has `router`. It may have `api`, a list `NAV` of menu entries, and `WORDS`, which
names the modules that templates reach as `words.NAME`.
"""

import importlib
from pathlib import Path
from types import ModuleType
from typing import Literal

_APP = Path(__file__).parents[1]


def folders(name: Literal["templates", "static"]) -> list[Path]:
    return [_APP / "web" / name, *sorted(_APP.glob(f"features/*/{name}"))]


def modules(kind: Literal["command", "page"]) -> list[ModuleType]:
    """In the order of their names. A module named only for its kind takes its feature's name."""
    files = [*_APP.glob(f"features/*/*{kind}.py"), *_APP.glob(f"operate/*{kind}.py")]
    files.sort(key=lambda file: file.parent.name if file.stem == kind else file.stem)
    return [importlib.import_module(".".join(file.relative_to(_APP.parent).with_suffix("").parts)) for file in files]
