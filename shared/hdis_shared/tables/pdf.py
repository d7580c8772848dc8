"""The words on a PDF's pages, with their positions.

A small PDF can describe millions of marks, and PDFium loads a page whole before anything can be counted. So it runs in
a process of its own, where memory and time can be limited and a crash takes nothing else with it.
"""

import json
import os
import subprocess
import sys
from typing import NamedTuple

from hdis_shared.tables.errors import UnreadableError, too_large

# Market Watch has 27 pages, with at most 6,000 marks and 7,000 letters on one, and takes under 100 MB.
MAX_PAGES, MAX_MARKS, MAX_LETTERS = 200, 50_000, 2_000_000
MAX_MEMORY_BYTES, MAX_CPU_SECONDS = 300 * 2**20, 15
DAMAGED, TOO_LARGE = 10, 11  # the worker's exit statuses
_PATIENCE_SECONDS = 120  # on a busy machine


class Word(NamedTuple):
    text: str
    left: float
    right: float
    middle: float  # upward from the foot of the page
    height: float


TextLine = list[Word]


class PdfPage(NamedTuple):
    number: int
    lines: list[TextLine]  # what is visible, from the top


def read_pages(data: bytes, holding: str) -> list[PdfPage]:
    """The pages whose text has the lower-case word `holding`. Laying out the others would only take time."""
    command = [sys.executable, "-P", "-m", "hdis_shared.tables.pdf_worker", holding]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread would reserve memory
    too_much = too_large(f"this PDF has over {MAX_PAGES} pages, or takes too much memory or time to read")
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_PATIENCE_SECONDS, env=environment)
    except subprocess.TimeoutExpired:
        raise too_much from None
    if done.returncode == DAMAGED:
        raise UnreadableError("this PDF is cut off, damaged or locked. Download it again.")
    if done.returncode == 1:  # Python's own status for an exception: the fault is not the file's
        raise RuntimeError(f"The PDF reader failed: {done.stderr.decode(errors='replace')[-500:]}")
    if done.returncode:
        raise too_much
    return [PdfPage(n, [[Word(*word) for word in line] for line in lines]) for n, lines in json.loads(done.stdout)]
