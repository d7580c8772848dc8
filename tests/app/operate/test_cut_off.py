"""A backup and a restore, killed or out of room at each thing that they do to the disk."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hdis.features.access.password import set_password
from hdis_shared.base.errors import StoreError
from hdis_shared.base.settings import Settings
from hdis_shared.stores.ledger import Ledger
from tests.app.operate.test_backup import contents
from tests.release import surface

# Runs the command once for each step in a folder of its own, failing at that step, until one run gets through.
CUTTER = """
import errno, itertools, json, os, shutil, signal, sys
import hdis.operate.restore
from hdis.cli import main

start, how, *command = sys.argv[1:]
for step in itertools.count():
    shutil.copytree(start, folder := f"{start}-{step}")
    if not (child := os.fork()):
        os.chdir(folder)
        os.environ["HDIS_HOME"], steps = "home", itertools.count()
        def cut(event, args):
            if event in ("os.rename", "os.remove", "shutil.rmtree", "sqlite3.connect") and next(steps) == step:
                open("cut", "w").close()
                if how == "kill":
                    os.kill(os.getpid(), signal.SIGKILL)
                raise OSError(errno.ENOSPC, "No space left on device")
        sys.addaudithook(cut)
        os._exit(main(command))
    os.waitpid(child, 0)
    if not os.path.exists(f"{folder}/cut"):
        break
"""


def cut_at_each_step(start, how, *command):
    done = subprocess.run([sys.executable, "-c", CUTTER, start, how, *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return sorted(start.parent.glob(f"{start.name}-*"))


@pytest.fixture
def start(tmp_path, hdis, monkeypatch):
    """The first release's home, with a password."""
    home = surface.open_home(tmp_path / "start/home")
    set_password(Settings(home), "a password to keep")
    monkeypatch.setenv("HDIS_HOME", str(home))
    assert hdis("history").code == hdis("status").code == 0
    return home.parent


@pytest.mark.parametrize("how", ["kill", "full disk"])
def test_a_restore_is_all_or_nothing(start, how, hdis, monkeypatch, tmp_path):
    backup = Path(surface.__file__).with_name("version_2") / "backup.zip"
    before, outcomes = contents(start / "home"), set()
    folders = cut_at_each_step(start, how, "restore", backup, "--force")
    monkeypatch.setenv("HDIS_HOME", str(shutil.copytree(start / "home", tmp_path / "whole")))
    assert hdis("restore", backup, "--force").code == hdis("history").code == 0
    after = contents(tmp_path / "whole")
    for home in (folder / "home" for folder in folders):
        assert (home / "web-password.json").read_bytes() == before["web-password.json"]
        if (home / ".restoring.tmp").exists():
            with pytest.raises(StoreError, match="being restored"):
                Ledger(home / "ledger.sqlite", create=False)
        monkeypatch.setenv("HDIS_HOME", str(home))
        outcomes.add(len(json.loads(hdis("history", "--json").out)))
        assert contents(home) in (before, after) and not (home / ".workroom.tmp").exists()
    assert len(folders) > 30 and outcomes == {4, 5}


def test_a_killed_backup_leaves_no_hidden_copy(start, hdis, monkeypatch):
    folders = cut_at_each_step(start, "kill", "backup", "b.zip")
    for folder in folders:
        assert {path.name for path in folder.iterdir()} <= {"home", "cut", "b.zip", "b.zip.unfinished"}
        monkeypatch.setenv("HDIS_HOME", str(folder / "home"))
        assert hdis("backup", folder / "b.zip").code == 0
        assert not (folder / "home/.workroom.tmp").exists() and not (folder / "b.zip.unfinished").exists()
    assert len(folders) > 5
