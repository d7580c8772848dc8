import json
import os
import random
import shutil
import sqlite3
import threading
from contextlib import closing
from zipfile import ZipFile

import pytest
from filelock import FileLock

from hdis.features.access.password import read_credentials, set_password
from hdis.home import Home
from hdis.operate.backup import MANIFEST
from hdis.operate.home_files import data_files, is_store
from hdis_services.notify import NotificationStore
from hdis_shared.base.settings import Settings
from tests.release import surface
from tests.support.web_home import tend


@pytest.fixture
def backup(hdis, home, tmp_path):
    surface.open_home(home)
    (home / "secret.json").touch(0o600)
    assert hdis("history").code == hdis("status").code == 0
    assert hdis("backup", tmp_path / "b.zip").code == 0
    return tmp_path / "b.zip"


def contents(home):
    def read(name):
        if not is_store(name):
            return (home / name).read_bytes()
        with closing(sqlite3.connect(home / name)) as db:
            dump = (line for line in db.iterdump() if not line.startswith('INSERT INTO "identity"'))
            return [*dump, *db.execute("SELECT * FROM pragma_user_version, pragma_journal_mode")]

    return {str(name): read(name) for name in data_files(Settings(home))}


def rewritten(backup, change):
    with ZipFile(backup) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files.pop(MANIFEST))
    change(files, manifest)
    with ZipFile(backup, "w") as archive:
        for name, data in (files | {MANIFEST: json.dumps(manifest)}).items():
            archive.writestr(name, data)


def test_a_lost_home_comes_back_whole_and_replays(hdis, home, backup):
    before = contents(home)
    shutil.rmtree(home)
    assert hdis("restore", backup).code == 0
    assert contents(home) == before and len(before) > 8
    assert backup.stat().st_mode & 0o077 == (home / "secret.json").stat().st_mode & 0o077 == 0
    assert hdis("replay", "--all").code == 0


def test_a_home_with_data_is_replaced_only_when_told_and_is_kept(hdis, home, backup):
    then = contents(home)
    (home / "buyers/later.toml").write_text("price = 500000")
    assert hdis("decide", "--buyer", "later").code == 0
    now, refused = contents(home), hdis("restore", backup)
    assert (refused.code, "--force" in refused.err, contents(home)) == (2, True, now)
    done = json.loads(hdis("restore", backup, "--force", "--json").out)
    assert (contents(home), contents(home / done["kept_in"])) == (then, now)


def test_a_home_whose_page_was_only_opened_has_no_data(hdis, home, backup):
    before = contents(home)
    shutil.rmtree(home)
    tend()
    NotificationStore(Settings(home)).beat("page")
    assert contents(home) and "notify/page-alive.tmp" not in contents(home)
    assert hdis("restore", backup).code == 0 and contents(home) == before


def test_a_home_in_use_is_refused_even_when_empty(hdis, home, backup):
    shutil.rmtree(home)
    with FileLock(home / "decision.lock"):
        assert "in use" in hdis("restore", backup).err and contents(home) == {}
        assert "Restart" in hdis("restore", backup, "--force").out


@pytest.mark.parametrize("size", [0, 5000, 8192])
def test_a_damaged_store_is_never_backed_up_and_a_restore_cures_it(hdis, home, backup, size):
    before, good = contents(home), backup.read_bytes()
    os.truncate(home / "ledger.sqlite", size)
    assert (hdis("backup", backup).code, backup.read_bytes()) == (2, good)
    assert (hdis("restore", backup, "--force").code, contents(home)) == (0, before)


def test_a_damaged_backup_changes_nothing_or_is_whole(hdis, home, backup):
    before, good, dice, codes = contents(home), backup.read_bytes(), random.Random(1), set()
    places = [*dice.sample(range(len(good)), 10), *dice.sample(range(len(good) - 900, len(good)), 20)]
    for at in places:
        for bad in (good[:at], good[:at] + bytes([good[at] ^ 0x55]) + good[at + 1 :]):
            backup.write_bytes(bad)
            codes.add(hdis("restore", backup, "--force").code)
            assert contents(home) == before
    assert 2 in codes <= {0, 2}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda _, manifest: manifest.update(format=2), "later release"),
        (lambda files, _: files.pop("ledger.sqlite"), "damaged"),
        (lambda files, _: files.update({"ledger.sqlite": b"x" * 4096}), "damaged store"),
        (lambda files, manifest: (files.update({"../out": b""}), manifest["files"].append("../out")), "damaged"),
        (lambda _, manifest: manifest.update(sample=True), "--sample"),
    ],
)
def test_what_cannot_be_restored_is_refused_first(hdis, home, backup, change, said):
    before = contents(home)
    rewritten(backup, change)
    code, _, err = hdis("restore", backup, "--force")
    assert (code, said in err, contents(home)) == (2, True, before)


def test_backups_taken_while_decisions_are_recorded_all_replay(hdis, home, backup, tmp_path, monkeypatch):
    from hdis.features.call.decide import DecisionRequest, decide, situation
    from hdis.home import Home
    from hdis.operate.backup import back_up

    live, taken, done = Settings(home), [], threading.Event()

    def keep_copying():
        while not done.is_set():
            taken.append(tmp_path / f"{len(taken)}.zip")
            back_up(live, taken[-1])

    copier = threading.Thread(target=keep_copying)
    copier.start()
    try:
        for month in range(1, 5):
            (tmp_path / "rent.csv").write_text(f"date,segment,rent\n2022-0{month},condo,{2300 + month}\n")
            assert hdis("import", tmp_path / "rent.csv", "--force").code == 0
            decide(situation(Home(live), DecisionRequest()))
    finally:
        done.set()
        copier.join()
    for number, file in enumerate(taken[:: max(1, len(taken) // 6)]):
        monkeypatch.setenv("HDIS_HOME", str(tmp_path / f"copy {number}"))
        assert (hdis("restore", file).code, hdis("replay").code) == (0, 0)


def test_mistakes_exit_2_and_lose_nothing(hdis, home, tmp_path):
    assert "nothing to back up" in hdis("backup", tmp_path / "b.zip").err
    surface.open_home(home)
    profile = (home / "buyers/default.toml").read_bytes()
    assert "is not a backup" in hdis("backup", home / "buyers/default.toml").err
    assert (home / "buyers/default.toml").read_bytes() == profile
    assert "No such file" in hdis("backup", tmp_path / "nowhere/b.zip").err
    assert "No such file" in hdis("restore", tmp_path / "none.zip").err


def test_a_policy_kept_outside_the_home_is_in_the_backup(hdis, home, backup, tmp_path, monkeypatch):
    named = tmp_path / "mine.toml"
    named.write_text('version = "outside"')
    monkeypatch.setenv("HDIS_POLICY", str(named))
    assert hdis("backup", backup).code == 0
    named.write_text("")
    assert "HDIS_POLICY names another" in hdis("restore", backup, "--force").out
    assert "outside" in (home / "policy.toml").read_text()


def test_a_restore_never_takes_away_or_changes_the_password(hdis, home, backup, tmp_path):
    settings = Settings(home)
    set_password(settings, "the first password")
    assert hdis("backup", tmp_path / "first.zip").code == 0
    set_password(settings, "the second password")
    for file in (backup, tmp_path / "first.zip"):
        assert "keeps the password" in hdis("restore", file, "--force").out
        assert read_credentials(settings).accepts_password("the second password")


@pytest.mark.parametrize("ending", ["-wal", "-shm", "-journal", ".lock", ".tmp"])
def test_a_buyers_folder_is_kept_whatever_it_is_called(hdis, home, backup, ending):
    shutil.copytree(home / "memos/default", home / f"memos/stone{ending}")
    assert f"memos/stone{ending}/2023-03-17/memo.pdf" in json.loads(hdis("backup", backup, "--json").out)["files"]


def test_no_event_after_a_restore_takes_the_id_of_one_before_it(hdis, home, backup):
    def next_run():
        assert hdis("decide", "--buyer", "default").code == 0
        [entry] = Home.from_env().ledger().latest("default")
        return entry.call.store, entry.call.run

    runs = {next_run()}
    for _ in range(2):
        assert hdis("restore", backup, "--force").code == 0
        runs.add(next_run())
    assert len(runs) == 3 and hdis("replay", "--all").code == 0


def test_other_accounts_can_read_nothing_in_an_old_home_or_a_restored_one(hdis, home, backup):
    def open_to_others():
        return [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077 and path.stat().st_size]

    assert open_to_others() == []
    assert hdis("restore", backup, "--force").code == hdis("decide", "--buyer", "default").code == 0
    assert open_to_others() == []
