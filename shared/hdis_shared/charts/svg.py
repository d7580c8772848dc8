"""SVG elements. ElementTree does the escaping."""

from xml.etree.ElementTree import Element, SubElement, tostring

from hdis_shared.base.text import printable

INK = "#1f2933"
GREY = "#5f6b76"
BLUE = "#2b5f8f"
AMBER = "#a8640b"
GREEN = "#2c7357"
PURPLE = "#6f5499"
RED = "#a23f36"
RULE = "#dfe3e7"
SHADE = "#eceff2"
PALE_BLUE = "#7f9fbd"
PALE_GREEN = "#d5ecdf"
PAPER = "#ffffff"
PALETTE = (BLUE, AMBER, GREEN, PURPLE, GREY, RED)
FONT = "system-ui, 'Segoe UI', Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
FONT_SIZE = 11
LINE_HEIGHT = 15
_EMS = dict.fromkeys(" .,:;'-ijlftrIJ", 0.35) | dict.fromkeys("%±+mwMW", 0.93)


def number(value: float) -> str:
    return f"{round(value, 1):zg}"


def add(parent: Element, tag: str, **attributes: str | float) -> Element:
    """`stroke_width=2` becomes `stroke-width="2"`."""
    named = {key.replace("_", "-"): _clean(v) if isinstance(v, str) else number(v) for key, v in attributes.items()}
    return SubElement(parent, tag, named)


def write(parent: Element, text: str, x: float, y: float, anchor: str = "start", **attributes: str | float) -> None:
    """One line of text, centred on `y`."""
    size = float(attributes.get("font_size", FONT_SIZE))
    add(parent, "text", x=x, y=y + size * 0.35, text_anchor=anchor, **attributes).text = _clean(text)


def text_width(text: str) -> float:
    """An estimate, on the wide side: the font is the reader's."""
    return FONT_SIZE * sum(_EMS.get(c, 0.72 if c.isupper() else 0.63) for c in text)


def document(title: str, description: str, width: float, height: float, font: str) -> Element:
    size = {"viewBox": f"0 0 {number(width)} {number(height)}", "width": number(width), "height": number(height)}
    look = {"font-family": font, "font-size": str(FONT_SIZE), "fill": GREY}
    root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size, **look, "role": "img"})
    add(root, "title").text = _clean(title)
    add(root, "desc").text = _clean(description)
    return root


def serialize(root: Element) -> str:
    return tostring(root, encoding="unicode")


def _clean(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return printable(text).replace("\ufffe", " ").replace("\uffff", " ")
