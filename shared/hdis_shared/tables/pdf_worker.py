"""The process behind `pdf.read_pages`: a PDF in, and out come the words that a person sees, as JSON.

Market Watch pages carry text that is never shown: clipped copies of rows, transparent placeholders and
whole tables painted over. Plain extraction glues it to the real numbers, so it is switched off first.
"""

import ctypes
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from hdis_shared.tables import pdf
from hdis_shared.tables.pdf import PdfPage, TextLine, Word

_WORD_GAP = 0.2  # of the height of a letter
_LINE_DRIFT = 0.45
_RECTANGLE_POINTS = 5
_FAR_AWAY = 100_000
Rectangle = tuple[float, float, float, float]  # left, bottom, right, top
_EVERYWHERE: Rectangle = (-1e9, -1e9, 1e9, 1e9)


def main() -> int:
    data = sys.stdin.buffer.read()
    _limit()
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            print(json.dumps(list(_pages(document, sys.argv[1]))))
    except pdfium.PdfiumError:
        return pdf.DAMAGED
    except MemoryError:
        return pdf.TOO_LARGE
    return 0


def _limit() -> None:
    """Where the system cannot set these limits, the counts and the caller's time limit still hold."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (pdf.MAX_CPU_SECONDS,) * 2)
        resource.setrlimit(resource.RLIMIT_DATA, (pdf.MAX_MEMORY_BYTES,) * 2)


def _pages(document: Any, holding: str) -> Iterator[PdfPage]:
    letters = 0
    _at_most(len(document), pdf.MAX_PAGES)
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page:
            _at_most(raw.FPDFPage_CountObjects(page.raw), pdf.MAX_MARKS)
            with closing(page.get_textpage()) as text:
                letters += text.count_chars()
                _at_most(letters, pdf.MAX_LETTERS)
                wanted = holding in "".join(text.get_text_range().lower().split())
            if wanted:
                yield PdfPage(number, _visible_lines(page))


def _at_most(count: int, limit: int) -> None:
    if count > limit:
        sys.exit(pdf.TOO_LARGE)


def _visible_lines(page: Any) -> list[TextLine]:
    for hidden in _hidden_text(page):
        raw.FPDFPageObj_SetIsActive(hidden, False)
        # Moved away as well: PDFium drops text that repeats what lies under it, even if that is switched off.
        raw.FPDFPageObj_Transform(hidden, 1, 0, 0, 1, _FAR_AWAY, 0)
    with closing(page.get_textpage()) as text:
        letters = list(_letters(text.raw, page.get_rotation()))
    lines: list[TextLine] = []
    for letter in sorted(letters, key=lambda letter: -letter.middle):
        if not lines or lines[-1][-1].middle - letter.middle > _LINE_DRIFT * min(letter.height, lines[-1][-1].height):
            lines.append([])
        lines[-1].append(letter)
    return [_words(line) for line in lines]


def _letters(text: Any, rotation: int) -> Iterator[Word]:
    box = raw.FS_RECTF()
    for index in range(raw.FPDFText_CountChars(text)):
        letter = chr(min(raw.FPDFText_GetUnicode(text, index), 0xFFFF))
        if letter.isspace() or not raw.FPDFText_GetLooseCharBox(text, index, box):
            continue
        left, bottom, right, top = box.left, box.bottom, box.right, box.top
        for _ in range(rotation // 90):
            left, bottom, right, top = bottom, -right, top, -left
        yield Word(letter, left, right, (bottom + top) / 2, top - bottom)


def _words(letters: TextLine) -> TextLine:
    words: TextLine = []
    for letter in sorted(letters, key=lambda letter: letter.left):
        if words and letter.left - words[-1].right < _WORD_GAP * letter.height:
            text, left, right, middle, height = words[-1]
            words[-1] = Word(text + letter.text, left, max(right, letter.right), middle, height)
        else:
            words.append(letter)
    return words


def _hidden_text(page: Any) -> list[Any]:
    """Text that is transparent, outside its clip, or under an opaque rectangle that is painted later."""
    texts, covers, hidden = [], [], []
    count, get = raw.FPDFPage_CountObjects(page.raw), raw.FPDFPage_GetObject
    objects = _flatten([get(page.raw, index) for index in range(count)], pdfium.PdfMatrix(), _EVERYWHERE)
    for order, (item, is_text, box, clip) in enumerate(objects):
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        if not is_text:
            covers.append((*_overlap(box, clip), order))
        elif clip[0] <= x <= clip[2] and clip[1] <= y <= clip[3] and _has_ink(item):
            texts.append((item, x, y, order))
        else:
            hidden.append(item)
    left, bottom, right, top, painted = np.array(covers).reshape(-1, 5).T
    x, y, order = np.array([text[1:] for text in texts]).reshape(-1, 3, 1).transpose(1, 0, 2)
    covered = ((painted > order) & (left < x) & (x < right) & (bottom < y) & (y < top)).any(axis=1)
    return hidden + [text[0] for text, gone in zip(texts, covered, strict=True) if gone]


def _flatten(items: list[Any], matrix: Any, clip: Rectangle) -> Iterator[tuple[Any, bool, Rectangle, Rectangle]]:
    """Text and opaque rectangles in painting order, each with its bounds and clip on the page."""
    nested = matrix != pdfium.PdfMatrix()
    place: Callable[[Rectangle], Rectangle] = (lambda box: matrix.on_rect(*box)) if nested else (lambda box: box)
    for item in items:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(item, inner)
            children = [raw.FPDFFormObj_GetObject(item, i) for i in range(raw.FPDFFormObj_CountObjects(item))]
            within = _overlap(clip, place(_clip(item)))
            yield from _flatten(children, pdfium.PdfMatrix.from_raw(inner).multiply(matrix), within)
        elif kind == raw.FPDF_PAGEOBJ_TEXT or (kind == raw.FPDF_PAGEOBJ_PATH and _is_opaque_rectangle(item)):
            yield item, kind == raw.FPDF_PAGEOBJ_TEXT, place(_bounds(item)), _overlap(clip, place(_clip(item)))


def _has_ink(text: Any) -> bool:
    colour, alpha = ctypes.c_uint(), ctypes.c_uint()
    return not raw.FPDFPageObj_GetFillColor(text, colour, colour, colour, alpha) or alpha.value > 0


def _is_opaque_rectangle(path: Any) -> bool:
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    return (
        fill.value != raw.FPDF_FILLMODE_NONE
        and raw.FPDFPath_CountSegments(path) <= _RECTANGLE_POINTS
        and not raw.FPDFPageObj_HasTransparency(path)
    )


def _bounds(item: Any) -> Rectangle:
    left, bottom, right, top = ctypes.c_float(), ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
    return left.value, bottom.value, right.value, top.value


def _clip(item: Any) -> Rectangle:
    clip, box = raw.FPDFPageObj_GetClipPath(item), _EVERYWHERE
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        xs, ys = [], []
        for point in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, point), x, y)
            xs.append(x.value)
            ys.append(y.value)
        if xs:
            box = _overlap(box, (min(xs), min(ys), max(xs), max(ys)))
    return box


def _overlap(a: Rectangle, b: Rectangle) -> Rectangle:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


if __name__ == "__main__":
    sys.exit(main())
