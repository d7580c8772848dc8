"""Zip files, read in memory and never unpacked onto the disk."""

import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile, ZipFile, ZipInfo

from hdis_services.ingest.files import ignored
from hdis_services.ingest.readings import UnreadableError

MAX_UNPACKED_BYTES = 10**9
MAX_MEMBERS = 2_000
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
                    raise UnreadableError(
                        f"it unpacks to over 1 GB or {MAX_MEMBERS:,} files, far more than any source we read. "
                        "Check that it is the right file."
                    )
                yield archive
        except _DAMAGE as error:
            raise UnreadableError("this zip or workbook is cut off, damaged or locked. Download it again.") from error


def is_workbook(archive: ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def members(archive: ZipFile) -> list[ZipInfo]:
    files = (member for member in archive.infolist() if not member.is_dir())
    return [member for member in files if not any(map(ignored, member.filename.removeprefix("./").split("/")))]
