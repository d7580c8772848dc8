"""Whether the program can run on this computer."""

import platform
import re
import sqlite3
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import metadata

from hdis.features.doctor.report import Check, anywhere
from hdis_shared.base.errors import Remedy

REINSTALL = anywhere("Install GTA-HDIS again. Your data is kept apart from it, and stays.")
_TRIAL_SECONDS = 120


def versions() -> dict[str, str]:
    """Of the system, and of each library that the program asks for."""
    found = {
        "system": f"{platform.system()} {platform.release().partition('-')[0]}, {sysconfig.get_platform()}",
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
    }
    for name in ("gta-hdis", *_libraries(), "jaxlib"):
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = "missing"
    return found


def checks(found: dict[str, str]) -> Iterator[Check]:
    if missing := [name for name, version in found.items() if version == "missing"]:
        yield Check("install", "Libraries", "problem", f"These are missing: {', '.join(missing)}.", REINSTALL)
    else:
        yield Check("install", "Libraries", "ok", "All are installed.")
    with ThreadPoolExecutor() as pool:
        simulation, pdf = pool.map(_trial, ("simulation", "pdf"))
    if simulation:
        said = f"It does not start ({simulation}), so there can be no call."
        yield Check("install", "Simulation", "problem", said, _for_jax(sysconfig.get_platform()))
    else:
        yield Check("install", "Simulation", "ok", "It starts.")
    if pdf:
        yield Check("install", "PDFs", "problem", f"A trial PDF could not be made and read back ({pdf}).", REINSTALL)
    else:
        yield Check("install", "PDFs", "ok", "A trial PDF was made and read back.")


def _libraries() -> list[str]:
    with suppress(metadata.PackageNotFoundError):
        wanted = (line for line in metadata.requires("gta-hdis") or () if "extra ==" not in line)
        return sorted({re.split(r"[^\w.-]", line)[0] for line in wanted})
    return []


def _trial(name: str) -> str | None:
    """How it failed, if it did."""
    command = [sys.executable, "-P", "-m", f"{__package__}.trial", name]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TRIAL_SECONDS)
    except subprocess.TimeoutExpired:
        return f"not done after {_TRIAL_SECONDS} seconds"
    said = done.stdout.decode("ascii", "replace").strip()
    return None if done.returncode == 0 else said if re.fullmatch(r"[\w. ]+", said) else f"status {done.returncode}"


def _for_jax(system: str) -> Remedy:
    if system == "win-arm64":
        return anywhere("It has no version for ARM on Windows. Install GTA-HDIS again, with a Python for x86-64.")
    if system.startswith("win"):
        return anywhere("Install Microsoft's Visual C++ Redistributable for x64, and then GTA-HDIS again.")
    return anywhere(f"{REINSTALL.on_page} An Intel or AMD processor must have AVX, which some virtual machines hide.")
