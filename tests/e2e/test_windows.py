"""A buyer's commands and the page on a Windows Python, under Wine. The tests share one home, and run in order."""

import json
from contextlib import contextmanager

import httpx
import pytest

from hdis.features.startup import entries
from hdis_shared.base import clock
from hdis_shared.base.dates import month_of, month_start
from tests.support.nats_server import ROOT, until
from tests.support.publishers import serving
from tests.support.receivers import Webhook
from tests.support.web_home import menu_paths, text_of
from tests.support.wine import Wine, windows_path

pytestmark = [pytest.mark.long, pytest.mark.timeout(1200)]

NAME = "Zoë 王"  # one letter that Windows' code page has, and one that it lacks
HOME = "Ça & 100% 王"
QUOTES = '[[quote]]\r\nlender = "Crédit"\r\nrate = 4.19\r\nterm_years = 5\r\n'


class Computer:
    def __init__(self, wine, publishers):
        self.wine, self.drive, self.home = wine, wine.drive, wine.drive / HOME
        self.env = publishers.env | {"HDIS_HOME": f"C:\\{HOME}"}

    def run(self, *arguments, code=0, typed=b""):
        with self.wine.start("-m", "hdis", *arguments, env=self.env) as process:
            try:
                out, err = process.communicate(typed, timeout=240)
            finally:
                process.kill()
        assert (process.returncode, b"Traceback" in err) == (code, False), (out[-3000:], err[-3000:])
        return err.decode("cp1252") if code == 2 else out

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).decode("ascii"))

    @contextmanager
    def running(self, *arguments):
        with self.wine.start(*arguments, env=self.env) as process:
            try:
                yield process
            finally:
                process.kill()


@pytest.fixture(scope="module")
def pc(tmp_path_factory, program):
    wine = Wine(tmp_path_factory.mktemp("wine"))
    program("wine"), program("ld")
    try:
        wine.install(program("micromamba"))
        with serving(clock.today()) as publishers:
            last = month_of(publishers.last_month)
            publishers.unpublished = {
                f"mw{month_start(last - ago):%y%m}" for ago in range(200) if ago % 12 > 4 or ago > 16
            }
            yield Computer(wine, publishers)
    finally:
        wine.stop()


def test_the_sample_gives_the_call_that_linux_gives(pc, hdis):
    there, here = pc.json("decide", "--sample"), json.loads(hdis("decide", "--sample", "--json").out)
    assert there["decision"]["action"] == here["decision"]["action"]
    assert there["montecarlo"]["stress"]["p25"] == pytest.approx(here["montecarlo"]["stress"]["p25"], abs=1e-4)


def test_a_first_run(pc):
    pc.run("init", "--name", NAME, "--income", "140k", "--cash", "150k", "--price", "600k", "--rent", "2500")
    assert b"WAIT" in pc.run("fetch")
    assert pc.json("status")["ready"] and b"WAIT" in pc.run("decide")
    report = pc.json("doctor")
    assert report["versions"]["system"].startswith("Windows") and report["ok"], report
    assert "100%" not in json.dumps(report)
    assert NAME in json.dumps(pc.json("buyers", "list"), ensure_ascii=False)


@pytest.mark.parametrize(
    "command",
    [
        "decide",
        "explain",
        "cost",
        "plan",
        "whatif",
        "history",
        "replay",
        "imports",
        "local --sample",
        "backtest --sample",
    ],
)
def test_a_command_that_reads(pc, command):
    assert pc.json(*command.split())


def test_files_as_windows_saves_them(pc):
    (pc.drive / "quotes.toml").write_bytes(QUOTES.encode("utf-16"))
    assert "Crédit" in str(pc.json("quotes", "quotes.toml", "--price", "650k", "--down", "20%"))
    (pc.drive / "findings.toml").write_bytes(
        b'[[finding]]\r\nwhat = "Roof"\r\nseverity = "major"\r\nlow = 5000\r\nhigh = 9000'
    )
    assert "Roof" in str(pc.json("inspection", "findings.toml"))
    (pc.drive / "cover.toml").write_bytes(b'[[quote]]\r\ninsurer = "Acme"\r\npremium = 900\r\n')
    assert "Acme" in str(pc.json("insurance", "cover.toml"))
    sales = windows_path(ROOT / "tests/app/features/property/sales/repeats.csv")
    assert pc.json("value", "--sales", sales, "--type", "detached", "--as-of", "2026-12-20")
    exported = pc.run("export")
    assert b"\r\r" not in exported
    (pc.drive / "all.csv").write_bytes(exported)
    pc.run("import", "all.csv")
    (pc.drive / "rate.csv").write_bytes(b"date,policy_rate\r\n2007-01-02,4.25\r\n")
    pc.run("import", "rate.csv")
    pc.run("undo")


def test_a_property_and_a_message(pc):
    days = ["--accepted", "2026-11-02", "--closing", "2027-01-15"]
    pc.run("property", "add", "elm", "--price", "600k", "--type", "condo", *days)
    pc.run("property", "closing-statement", "elm", "--output", "closing.pdf")
    assert (pc.drive / "closing.pdf").read_bytes().startswith(b"%PDF")
    assert b"BEGIN:VCALENDAR\r\n" in pc.run("property", "calendar", "elm")
    pc.run("depart", "--did", "bought", "--why", "the lease ended")
    with Webhook() as hook:
        channel = pc.json("notify", "add", hook.url)
        pc.run("notify", "test")
        assert hook.received
        pc.run("notify", "remove", channel["id"])


def test_a_pdf_that_is_open_is_left_whole_with_the_right_advice(pc):
    write = ("memo", "--format", "pdf", "--output", "memo.pdf")
    pc.run(*write)
    before = (pc.drive / "memo.pdf").read_bytes()
    with pc.running("-c", "held = open('memo.pdf'); print(flush=True); input()") as viewer:
        viewer.stdout.readline()
        assert "is open in another program" in pc.run(*write, code=2)
    assert before.startswith(b"%PDF") and (pc.drive / "memo.pdf").read_bytes() == before


@pytest.mark.parametrize("command", ["up", "serve signal"])
def test_the_services_refuse_and_name_the_page(pc, command):
    assert "does not run on Windows. Use `hdis web`" in pc.run(*command.split(), code=2)


def test_the_page(pc):
    with pc.running("-m", "hdis", "web", "--port", "0") as process:
        url = httpx.URL(process.stdout.readline().split()[-1].decode())
        same_site = {"sec-fetch-site": "same-origin"}
        with httpx.Client(base_url=url, headers=same_site, trust_env=False, timeout=240, follow_redirects=True) as page:
            assert {path: page.get(path).status_code for path in menu_paths()} == dict.fromkeys(menu_paths(), 200)
            assert page.get("/static/page.js").headers["content-type"].startswith("text/javascript")
            assert page.get("/plan.pdf").content.startswith(b"%PDF")
            quote = {"lender": "Crédit 王", "rate": "4.19", "term_years": "5"}
            assert "Crédit 王" in text_of(page.post("/quotes", data=quote))
            until(lambda: page.get("/api/memos").json(), "a memo to be filed")
            assert "held up" not in text_of(page.get("/"))
            assert "is in use" in pc.run("web", "--port", url.port, code=2)
            pc.run("backup", "while-running.zip")


def test_a_backup_is_put_back_and_a_buyer_is_erased(pc):
    before = pc.json("history")
    pc.run("backup", "home.zip")
    pc.run("restore", "home.zip", "--force")
    assert pc.json("history") == before
    pc.run("buyers", "remove", "default", "--yes")
    assert not any(NAME.encode() in file.read_bytes() for file in pc.home.glob("*.sqlite*"))


def test_the_entry_for_login_is_written_and_removed(pc):
    assert pc.json("startup", "on")["state"] == "on"
    [entry] = pc.drive.glob("users/*/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Start[Uu]p/*.cmd")
    assert pc.json("startup", "off")["state"] == "off" and not entry.exists()


def test_the_entry_for_login_starts_a_program_with_its_settings(pc):
    (pc.drive / "note.py").write_text("import os; open('C:/noted', 'wb').write(os.environ['HDIS_HOME'].encode())")
    command, home, noted = [windows_path(pc.wine.python), "C:\\note.py"], "C:\\Ann & Bo 100%", pc.drive / "noted"
    (pc.drive / "login.cmd").write_bytes(entries.entry(command, {"HDIS_HOME": home}, "win32"))
    with pc.running("-c", "import os; os.system('C:\\\\login.cmd'); input()"):
        assert until(lambda: noted.exists() and noted.read_text(), "the program") == home
