"""Text as people save it, and text that is safe to print."""

import hashlib
import unicodedata

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark. What is not text gives a NUL."""
    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    return "\0" if best is None else str(best)


def printable(text: str) -> str:
    """One line with no control characters, so a user's text cannot drive a terminal."""
    return "".join(" " if unicodedata.category(c) in {"Cc", "Cf", "Cs", "Zl", "Zp"} else c for c in text)


def valid_text(text: str) -> str:
    """A file name or argument may hold bytes that are no characters, which SQLite, events and pages cannot carry."""
    return text.encode(errors="replace").decode()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
