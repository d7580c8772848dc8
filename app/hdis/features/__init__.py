"""One folder a feature, with its actions, commands, terminal text, pages and templates.

A module named `command` or `*_command` has `register(commands)`, and imports heavy code only when it runs. If it or its
folder bears the name of its command, that command starts without loading the others.
A module named `page` or `*_page` has `router`. It may have `api`, and `WORDS`, which names the modules that templates
reach as `words.NAME`. `web/menu.py` gives a page its place in the menu.
"""

import importlib
from pathlib import Path
from types import ModuleType
from typing import Literal

_APP = Path(__file__).parents[1]


def folders(name: Literal["templates", "static"]) -> list[Path]:
    return [_APP / "web" / name, *sorted(_APP.glob(f"features/*/{name}"))]


def modules(kind: Literal["command", "page"], named: str | None = None) -> list[ModuleType]:
    """All of them in the order of their names, or the one `named`."""

    def name(file: Path) -> str:
        return file.parent.name if file.stem == kind else file.stem.removesuffix(f"_{kind}")

    files = sorted([*_APP.glob(f"features/*/*{kind}.py"), *_APP.glob(f"operate/*{kind}.py")], key=name)
    wanted = (file.relative_to(_APP.parent).with_suffix("") for file in files if named in (None, name(file)))
    return [importlib.import_module(".".join(file.parts)) for file in wanted]
