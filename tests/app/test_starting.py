"""What a command loads, what it prints on any terminal, and when the page opens a browser."""

import json
import mimetypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hdis import features
from hdis.cli import build_parser
from hdis.web import browser
from hdis.web.static_files import TYPES
from hdis_shared.base import atomic
from hdis_shared.base.errors import UserError

SCRIPT = """
import sys
from hdis.cli import main
for command in sys.argv[1:]:
    assert main(command.split()) == 0, command
print(*sys.modules, file=sys.stderr)
"""


def loaded_by(*commands):
    done = subprocess.run([sys.executable, "-c", SCRIPT, *commands], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


def test_commands_that_need_no_simulation_do_not_load_it(stocked, tmp_path):
    stocked.decide()
    (quotes := tmp_path / "quotes.toml").write_text('[[quote]]\nlender = "A"\nrate = 4.19\nterm_years = 5\n')
    commands = [
        "init --income 140k --cash 150k --price 600k",
        *("status", "history", "imports", "export", "buyers export", "notify list", "startup", "local --sample"),
        *("cost --sample", f"quotes {quotes} --price 650k --down 20%", f"backup {tmp_path / 'backup.zip'}"),
        *("property add elm --price 600k", "property list", "depart --did bought --why lease"),
    ]
    assert not {"jax", "jaxlib"} & loaded_by(*commands)


def test_a_decision_loads_only_what_it_uses(stocked):
    stocked.profile(income=140_000, cash=150_000)
    unused = {"bs4", "fastapi", "faststream", "httpx", "openpyxl", "typst", "hdis_services.journey"}
    assert not unused & loaded_by("decide")


@pytest.mark.parametrize("word", ["local", "places", "insurance", "decid", "--help"])
def test_a_word_that_names_no_module_gets_every_command(word):
    assert build_parser(word).format_help() == build_parser().format_help()


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "utf-8"])
def test_json_is_valid_on_any_terminal(empty, encoding):
    name = "Zoë 王 \N{HOUSE BUILDING}"
    command = [sys.executable, "-m", "hdis", "init", "--name", name, "--json"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert name in json.dumps(json.loads(out.decode("ascii")), ensure_ascii=False)


def test_static_files_keep_their_types_whatever_the_system_says(web, monkeypatch):
    mimetypes.init()
    for ending in TYPES:
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    files = [file for folder in features.folders("static") for file in folder.iterdir()]
    served = {(file.suffix, web.get(f"/static/{file.name}").headers["content-type"]) for file in files}
    assert served == set(TYPES.items())


def test_a_file_that_windows_holds_open_is_left_as_it_was(tmp_path, monkeypatch):
    def refuse(*_):
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    (memo := tmp_path / "memo.pdf").write_bytes(b"old")
    monkeypatch.setattr(atomic, "_WAITS", (0, 0))
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(UserError, match=r"memo\.pdf is open in another program"):
        atomic.write_whole(memo, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("wanted", "terminal", "display", "opens"),
    [
        (None, True, True, True),
        (None, False, True, False),
        (None, True, False, False),
        (True, False, True, True),
        (True, True, False, False),
        (False, True, True, False),
    ],
)
def test_a_browser_opens_only_for_a_person_with_a_display(monkeypatch, wanted, terminal, display, opens):
    started = []
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("DISPLAY", ":0" if display else "")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(browser.threading.Thread, "start", lambda thread: started.append(thread))
    browser.show("http://127.0.0.1:1/", wanted)
    assert bool(started) == opens
