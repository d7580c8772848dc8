"""A typst template and its data in, a PDF out.

The template reads `json(bytes(sys.inputs.data))`, so no text is ever taken for markup. Lay the page out in one pass:
typst keeps what it worked out for its last ten documents, and a template that tries several sizes with `measure`
takes a process to hundreds of megabytes.
"""

import logging
import re
import threading
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

from pydantic import BaseModel

if TYPE_CHECKING:
    import typst

NO_FONT = "[no font for these letters]"
_BEYOND_LATIN = r"[^\0-\u017f\u2013\u2014\u2018\u2019\u201c\u201d\u2022\u2026\u2212]"
_OTHER_SCRIPT = re.compile(f"{_BEYOND_LATIN}+(?: {_BEYOND_LATIN}+)*")
_PROBE = b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.text"
_turn = threading.Lock()  # a compiler sets one document at a time

log = logging.getLogger(__name__)


def typeset(template: Path, data: BaseModel) -> bytes:
    """Any thread may call it. Latin text needs only typst's own fonts, and so looks the same on every machine."""
    with _turn:
        text, others = _OTHER_SCRIPT.subn(lambda run: _without_boxes(run[0]), data.model_dump_json())
        compiler = _compiler(system_fonts=bool(others))
        return cast(bytes, compiler.compile(template.read_bytes(), format="pdf", sys_inputs={"data": text}))


@cache
def _compiler(*, system_fonts: bool) -> "typst.Compiler":
    import typst

    return typst.Compiler(root=Path(__file__).parent, ignore_system_fonts=not system_fonts)


@lru_cache(1024)
def _without_boxes(text: str) -> str:
    no_emoji = "".join(c for c in text if unicodedata.category(c) not in {"So", "Sk"} and c != "\ufe0f")
    for shown in (text, no_emoji):
        if _drawable(shown):
            return shown
    log.warning("No installed font can draw some letters in a PDF. Install fonts-noto-core and fonts-wqy-microhei.")
    return NO_FONT


def _drawable(text: str) -> bool:
    """An ordinary PDF shows a missing letter as a box. An archival one refuses it, which is the test."""
    import typst

    try:
        _compiler(system_fonts=True).compile(_PROBE, format="pdf", sys_inputs={"text": text}, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True
