"""Text as people save it, and text that is safe to print."""

import hashlib
import re
import unicodedata

from charset_normalizer import from_bytes

_ENCODINGS = {"utf_8": 0, "utf_16": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}  # the lower, the likelier
_ANY_MESS = 10


def decode(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark. What is not text gives a NUL."""
    # The library's own ranking takes a rare character or an emoji in a short file for a wrong encoding.
    readings = from_bytes(data, cp_isolation=[*_ENCODINGS], threshold=_ANY_MESS, preemptive_behaviour=False)
    return str(min(readings, key=lambda text: ("\0" in str(text), _ENCODINGS[text.encoding]), default="\0"))


def printable(text: str) -> str:
    """One line with no control characters, so a user's text cannot drive a terminal."""
    return "".join(" " if unicodedata.category(c) in {"Cc", "Cf", "Cs", "Zl", "Zp"} else c for c in text)


def plain_words(text: str) -> str:
    """Lower case, with ordinary digits, minus signs and single spaces."""
    dashed = re.sub("[\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}]", "-", unicodedata.normalize("NFKC", text))
    return " ".join(dashed.lower().split())


def valid_text(text: str) -> str:
    """A file name or argument may hold bytes that are no characters, which SQLite, events and pages cannot carry."""
    return text.encode(errors="replace").decode()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
