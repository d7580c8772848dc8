"""The memo as a one-page PDF. Its text reaches typst as JSON, never as markup."""

from importlib.resources import files
from tempfile import TemporaryDirectory
from typing import cast

import typst

from hdis_services.memo.content import Memo

_END_OF_LATIN = "\u0180"


def to_pdf(memo: Memo) -> bytes:
    data = memo.model_dump_json()
    layout = files(__package__).joinpath("memo.typ").read_bytes()
    # The built-in font gives the same page on every machine. Only a name in another script needs the system's.
    latin = max(data) < _END_OF_LATIN
    with TemporaryDirectory() as empty:  # as the root, it leaves typst no file to read
        compiler = typst.Compiler(root=empty, ignore_system_fonts=latin)
        return cast(bytes, compiler.compile(layout, format="pdf", sys_inputs={"memo": data}))
