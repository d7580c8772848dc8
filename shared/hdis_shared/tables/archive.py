"""Zip files, read in memory and never unpacked onto the disk."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile, ZipFile, ZipInfo

from hdis_shared.tables.errors import ForeignError, UnreadableError, too_large
from hdis_shared.tables.files import ignored

MAX_UNPACKED_BYTES = 10**9
MAX_MEMBERS = 2_000
MAX_WORKBOOK_BYTES = 30 * 10**6  # unpacked; CREA's is 9 MB
_MAX_STYLE_BYTES = 3 * 10**6  # each style becomes an object, so they cost far more memory than cells
# A member that lies about its size fails its checksum, since ZipFile stops at the size declared.
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OSError, RuntimeError, ValueError, zlib.error, lzma.LZMAError)


class Allowance:
    """What one file may still unpack to, the workbooks inside it included."""

    def __init__(self) -> None:
        self._left = MAX_UNPACKED_BYTES

    @contextmanager
    def open(self, data: bytes) -> Iterator[ZipFile]:
        try:
            with ZipFile(io.BytesIO(data)) as archive:
                self._left -= sum(member.file_size for member in archive.infolist())
                if self._left < 0 or len(archive.infolist()) > MAX_MEMBERS:
                    raise too_large(f"it unpacks to over 1 GB or {MAX_MEMBERS:,} files")
                yield archive
        except _DAMAGE as error:
            raise UnreadableError("this zip or workbook is cut off, damaged or locked. Download it again.") from error


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_workbook(archive: ZipFile) -> bool:
    """Refuses one that is too large to read, or of a kind that we cannot."""
    sizes = {member.filename: member.file_size for member in archive.infolist() if member.filename.endswith(".xml")}
    if "content.xml" in sizes:
        raise ForeignError("this is an OpenDocument file. Save it as .xlsx or CSV.")
    if "xl/workbook.xml" not in sizes:
        return False
    if sum(sizes.values()) > MAX_WORKBOOK_BYTES or sizes.get("xl/styles.xml", 0) > _MAX_STYLE_BYTES:
        raise too_large(f"this workbook unpacks to over {MAX_WORKBOOK_BYTES // 10**6} MB, or 3 MB of styles")
    return True


def members(archive: ZipFile) -> list[ZipInfo]:
    files = (member for member in archive.infolist() if not member.is_dir())
    return [member for member in files if not any(map(ignored, member.filename.removeprefix("./").split("/")))]
