"""Run as a program: a memo's JSON on standard input, its PDF on standard output."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import typst

_END_OF_LATIN = "\u0180"


def typeset(data: str) -> bytes:
    layout = Path(__file__).with_name("memo.typ").read_bytes()
    # The built-in font gives the same page on every machine. Only a name in another script needs the system's.
    latin = max(data) < _END_OF_LATIN
    with TemporaryDirectory() as empty:  # as the root, it leaves typst no file to read
        compiler = typst.Compiler(root=empty, ignore_system_fonts=latin)
        return cast(bytes, compiler.compile(layout, format="pdf", sys_inputs={"memo": data}))


if __name__ == "__main__":
    sys.stdout.buffer.write(typeset(sys.stdin.buffer.read().decode()))
