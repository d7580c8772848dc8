"""Text as people save it, and text that is safe to print."""

import hashlib
import logging
import re
import unicodedata

logging.getLogger("bs4.dammit").disabled = True  # it warns of an empty file


def decode(data: bytes) -> str:
    """Read UTF-8, Windows-1252, or UTF-16 with its byte-order mark."""
    if data.isascii():  # as most profiles are, and the library is slow to load
        return data.decode()
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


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
