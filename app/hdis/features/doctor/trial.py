"""Tries one native library. It is a process of its own, since a library that does not suit the computer may crash."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def simulation(folder: Path) -> None:
    from hdis_services.montecarlo import prepare
    from hdis_shared.policy.loading import default_policy

    prepare(default_policy(), folder)


def pdf(folder: Path) -> None:
    from hdis_shared.base.frozen import Frozen
    from hdis_shared.base.typeset import typeset
    from hdis_shared.tables.pdf import read_pages

    (template := folder / "trial.typ").write_bytes(b"Trial")
    if not read_pages(typeset(template, Frozen()), "trial"):
        raise ValueError


if __name__ == "__main__":
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as name:
            {"simulation": simulation, "pdf": pdf}[sys.argv[1]](Path(name))
    except Exception as error:  # its message may hold a path
        print(type(error).__name__, error.name or "" if isinstance(error, ImportError) else "")
        sys.exit(1)
