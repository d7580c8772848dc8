"""The manual names all that a user can type or call, its commands parse, and its links lead somewhere."""

import re
import shlex
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote

import pytest
from fastapi.routing import iter_route_contexts
from markdown_it import MarkdownIt

from hdis.cli import build_parser
from hdis_shared.base.settings import Environment, Settings
from tests.release.surface import flags
from tests.support.web_home import Client

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")))}
MANUAL = "\n".join(PAGES.values())
NOT_FOR_USERS = {"HDIS_FILES", "HDIS_LOGIN_MARK"}  # the product sets them for itself
FLAGS = flags()
COMMANDS = {name for name in FLAGS if " -" not in name}
STREAMS = {"HDIS_PUBLIC"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def tokens(text):
    return [inner for token in MarkdownIt().enable("table").parse(text) for inner in (token, *(token.children or ()))]


def command_lines(text, kind):
    """What follows `hdis` in each line of code of that kind."""
    code = "\n".join(token.content for token in tokens(text) if token.type == kind).replace("\\\n", " ")
    lines = re.findall(r"(?:^|--rm |\.venv/bin/)hdis (.*)", code, re.MULTILINE)
    return [shlex.split(re.split(r" [|>&]", line)[0], comments=True) for line in lines]


def settings():
    for source in (path for top in ("app", "services", "shared") for path in (ROOT / top).rglob("*.py")):
        if re.search(r"^class \w+\(Environment\b", source.read_text("utf-8"), re.MULTILINE):
            import_module(".".join(source.relative_to(ROOT).with_suffix("").parts[1:]))
    return variables(Environment)


def variables(group):
    own = {f"{group.model_config['env_prefix']}{name}".upper() for name in group.model_fields}
    return own.union(*map(variables, group.__subclasses__()))


def anchors(text):
    found = tokens(text)
    titles = (found[n + 1].content for n, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_command_is_shown():
    """A subcommand may instead be named alone, on a page that shows its command."""
    commands = [name.split()[1:] for name in COMMANDS - {"hdis"}]
    assert ["buyers", "remove"] in commands

    def is_shown(command, *rest):
        pages = [text for text in PAGES.values() if re.search(rf"hdis {command}\b", text)]
        return any(not rest or f"hdis {command} {rest[0]}" in text or f"`{rest[0]}`" in text for text in pages)

    assert sorted(command for command in commands if not is_shown(*command)) == []


def test_the_settings_shown_are_those_that_are_read():
    tests = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("*.py"))
    read_by_tests = set(re.findall(r"""environ(?:\.get\(|\[)"(HDIS_\w+)""", tests))
    shown, read = set(re.findall(r"\bHDIS_[A-Z_]*[A-Z]\b", MANUAL)), settings()
    assert read - NOT_FOR_USERS - shown == set()
    assert shown - read - read_by_tests - STREAMS == set()


def test_the_routes_shown_are_those_that_are_served(tmp_path):
    routes = iter_route_contexts(Client(Settings(tmp_path, offline=True)).app.routes)
    assert set(re.findall(r"(?<!\w)/api/[\w/{}]+", MANUAL)) == {r.path for r in routes if r.path.startswith("/api/")}


@each_page
def test_its_commands_parse(page, capsys):
    parser = build_parser()
    for words in command_lines(PAGES[page], "fence"):
        try:
            parser.parse_args(words)
        except SystemExit as stop:
            assert stop.code == 0, f"hdis {shlex.join(words)}: {capsys.readouterr().err.splitlines()[-1]}"


@each_page
def test_the_commands_and_flags_in_its_sentences_exist(page):
    """These may leave out what the command needs."""
    for words in command_lines(PAGES[page], "code_inline"):
        command = next(name for n in (2, 1, 0) if (name := " ".join(["hdis", *words[:n]])) in COMMANDS)
        assert command != "hdis" or words[0].startswith("--"), words
        assert {f"{command} {word}" for word in words if word.startswith("--")} <= FLAGS, words


@each_page
def test_its_links_lead_somewhere(page):
    links = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(PAGES[page]))
    for link in (link for link in links if link and ":" not in link):
        path, _, anchor = unquote(link).partition("#")
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.read_text("utf-8")), link
