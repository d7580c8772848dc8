"""Starting at login, inside a temporary user's folder."""

import json
import plistlib
import re
import shutil
import subprocess
import sys

import pytest

from hdis.features.startup import entries
from tests.support.nats_server import until
from tests.support.web_home import text_of

AWKWARD = "/home/Zoë's 100% $HOME `x` \\ & <b>"


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    assert entries.place().is_relative_to(tmp_path)


def test_on_and_off(hdis, home, monkeypatch):
    monkeypatch.setenv("HDIS_LLM_API_KEY", "sesame")
    assert "does not start by itself" in hdis("startup").out and not entries.place().exists()
    assert json.loads(hdis("startup", "on", "--json").out) == {"state": "on", "file": str(entries.place())}
    written = entries.place().read_text()
    assert all(part in written for part in (str(home), sys.executable, "HDIS_OFFLINE", "--no-open"))
    assert "sesame" not in written
    monkeypatch.setenv("HDIS_HOME", str(home / "other"))
    assert "another copy" in hdis("startup").out
    assert hdis("startup", "off").code == hdis("startup", "off").code == 0 and not entries.place().exists()


@pytest.mark.parametrize(
    "variable", [("HDIS_SAMPLE", "1"), ("HDIS_NATS_URL", "nats://127.0.0.1:9"), ("HDIS_X", "a\nb")]
)
def test_what_cannot_start_at_login_is_refused(hdis, monkeypatch, variable):
    monkeypatch.setenv(*variable)
    assert hdis("startup", "on").code == 2 and not entries.place().exists()


def test_a_copy_in_a_cache_is_refused(hdis, tmp_path, monkeypatch):
    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive" / "copy"))
    assert "uv tool install" in hdis("startup", "on").err and not entries.place().exists()


def test_the_page_offers_it_and_takes_it_back(web):
    web.app.state.address = ("127.0.0.1", 8123)
    assert "Start it when I log in" in web.text("/notifications")
    assert "Start at login" not in web.text("/doctor", sample=1)
    assert "Stop starting it" in text_of(web.post("/startup", data={"switch": "on", "back": "/notifications"}))
    assert "8123" in entries.place().read_text()
    assert web.post("/startup", data={"switch": "off", "back": "//elsewhere"}).url.path == "/doctor"
    assert not entries.place().exists()


def test_each_system_reads_back_an_awkward_folder():
    command, variables = [f"{AWKWARD}/python", "web"], {"HDIS_HOME": AWKWARD}
    job = plistlib.loads(entries.entry(command, variables, "darwin"))
    assert (job["ProgramArguments"], job["EnvironmentVariables"], job["RunAtLoad"]) == (command, variables, True)

    line = re.search("Exec=(.*)", entries.entry(command, variables, "linux").decode())[1]
    quoted = re.findall(r'"((?:\\.|[^"\\])*)"', line.replace("\\\\", "\\").replace("%%", "%"))
    assert [re.sub(r"\\(.)", r"\1", word) for word in quoted] == ["env", f"HDIS_HOME={AWKWARD}", *command]

    assert f'set "HDIS_HOME={AWKWARD.replace("%", "%%")}"\r\n' in entries.entry(command, variables, "win32").decode()


@pytest.mark.skipif(not shutil.which("gio"), reason="needs GLib's launcher, which GNOME uses at login")
def test_a_desktop_runs_the_entry(tmp_path):
    noted = tmp_path / "noted"
    script = f"import os, pathlib; pathlib.Path({str(noted)!r}).write_text(os.environ['HDIS_HOME'])"
    (file := tmp_path / "trial.desktop").write_bytes(
        entries.entry([sys.executable, "-c", script], {"HDIS_HOME": AWKWARD}, "linux")
    )
    subprocess.run(["gio", "launch", file], check=True)
    assert until(lambda: noted.exists() and noted.read_text(), "the program", 30) == AWKWARD
