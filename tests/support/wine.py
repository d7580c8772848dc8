"""A Windows Python from conda-forge with the pinned Windows wheels, under Wine. It is not Windows."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.nats_server import ROOT

UV = Path(sys.executable).with_name("uv")
# Wine's own C and C++ runtimes lack what NumPy and JAX call, so Python gets Microsoft's, which conda-forge ships.
_RUNTIMES = ("ucrtbase", "msvcp140", "msvcp140_1", "msvcp140_2", "vcruntime140", "vcruntime140_1", "concrt140")
_REGISTRY = r"""REGEDIT4

[HKEY_CURRENT_USER\Software\Wine]
"Version"="win10"

[HKEY_CLASSES_ROOT\.js]
"Content Type"="text/plain"

[HKEY_CURRENT_USER\Software\Wine\AppDefaults\python.exe\DllOverrides]
""" + "".join(f'"{name}"="native,builtin"\n' for name in _RUNTIMES)
# Rust's wheels ask a library that Wine 8 lacks for random bytes. Another has the same function.
_RANDOM_BYTES = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, folder):
        self.folder, self.python = folder, folder / "python/python.exe"
        self.drive = folder / "prefix/drive_c"
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "winedbg.exe,mscoree,mshtml,winemenubuilder.exe=d",
            "WINEPATH": windows_path(folder / "python/Library/bin"),
            "HDIS_OFFLINE": "1",
        }

    def install(self, micromamba):
        def run(*command, env=None):
            with (log := self.folder / "install.log").open("w") as out:
                done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out, cwd=ROOT)
            assert done.returncode == 0, log.read_text()

        run(micromamba, "create", "-qy", "-p", self.python.parent, "--platform=win-64", "-cconda-forge", "python=3.11")
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", self.folder)
        windows = ["--python-platform=x86_64-pc-windows-msvc", "--python-version=3.11.9", "--only-binary=:all:"]
        target = ["--python", sys.executable, "--target", self.python.with_name("Lib") / "site-packages"]
        run(UV, "pip", "install", *windows, *target, "-c", "requirements.txt", *self.folder.glob("*.whl"))
        (registry := self.folder / "settings.reg").write_text(_REGISTRY)
        run("wine", "regedit", registry, env=self.env)
        (exports := self.folder / "random.def").write_text(_RANDOM_BYTES)
        run("ld", "-mi386pep", "--shared", "-e0", "-o", self.python.with_name("bcryptprimitives.dll"), exports)
        run("wineserver", "--wait", env=self.env)
        # Wine's own programs keep the pipes of whichever program first needs them, so this one needs them first.
        self.desktop = self.start("-uc", "import ctypes; print(ctypes.windll.user32.GetDesktopWindow()); input()")
        self.desktop.stdout.readline()

    def start(self, *arguments, env=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = ["wine", self.python, *map(str, arguments)]
        return subprocess.Popen(command, env=self.env | (env or {}), cwd=self.drive, **pipes)

    def stop(self):
        """Every program of this prefix, and no other."""
        subprocess.run(["wineserver", "--kill"], env=self.env)
