"""The one file that each system reads at login. It is the user's own, and needs no administrator."""

import os
import plistlib
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

_LABEL = "gta-hdis.web"


def place(system: str = sys.platform) -> Path:
    if system == "win32":
        roaming = os.environ.get("APPDATA") or Path.home() / "AppData/Roaming"
        return Path(roaming, "Microsoft/Windows/Start Menu/Programs/Startup/GTA-HDIS.cmd")
    if system == "darwin":
        return Path.home() / f"Library/LaunchAgents/{_LABEL}.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "autostart/gta-hdis.desktop")


def entry(command: Sequence[str], variables: Mapping[str, str], system: str = sys.platform) -> bytes:
    """A character that the system's quoting cannot carry raises ValueError."""
    words = [*command, *variables, *variables.values()]
    if any(not word.isprintable() or (system == "win32" and '"' in word) for word in words):
        raise ValueError
    if system == "win32":
        return _batch_file(command, variables)
    if system == "darwin":
        job = {"Label": _LABEL, "ProgramArguments": [*command], "EnvironmentVariables": {**variables}}
        return plistlib.dumps(job | {"RunAtLoad": True})
    return _desktop_entry(["env", *(f"{name}={value}" for name, value in variables.items()), *command])


def _batch_file(command: Sequence[str], variables: Mapping[str, str]) -> bytes:
    """The page gets a minimized window, and closing that stops it."""
    lines = [
        "@echo off",
        "chcp 65001 >nul",
        *(f'set "{name}={value}"' for name, value in variables.items()),
        'start "GTA-HDIS" /min ' + " ".join(f'"{word}"' for word in command),
    ]
    return "".join(f"{line}\r\n" for line in lines).replace("%", "%%").encode()


def _desktop_entry(command: Sequence[str]) -> bytes:
    """An argument is escaped once for the command line, and once more for the file."""
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    line = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName=GTA-HDIS\nExec={line}\nTerminal=false\n".encode()
