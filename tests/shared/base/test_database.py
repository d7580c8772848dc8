import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from hdis_shared.base.database import Database
from hdis_shared.base.errors import StoreError
from tests.release import surface

FIRST = ["CREATE TABLE notes (text TEXT)", "INSERT INTO notes VALUES ('kept')"]


def test_a_copy_is_kept_before_a_migration_and_not_before_the_first(tmp_path):
    path = tmp_path / "a ?#%20.sqlite"
    Database(path, [FIRST])
    assert not (tmp_path / "before-upgrade").exists()
    Database(path, [FIRST, ["DELETE FROM notes"]])
    [kept] = (tmp_path / "before-upgrade").iterdir()
    with closing(sqlite3.connect(kept)) as db:
        assert db.execute("SELECT text, user_version FROM notes, pragma_user_version").fetchall() == [("kept", 1)]


def test_reading_what_is_not_there_creates_nothing(tmp_path):
    with Database(tmp_path / "new/a.sqlite", [FIRST[:1]], create=False).read() as db:
        assert db.execute("SELECT * FROM notes").fetchall() == []
    assert not (tmp_path / "new").exists()


def test_a_file_deleted_while_in_use_is_not_made_anew(tmp_path):
    database = Database(tmp_path / "a.sqlite", [FIRST])
    database.path.unlink()
    with pytest.raises(StoreError, match="still there"), database.write():
        pass
    assert not database.path.exists()


def test_a_new_file_takes_nothing_from_a_deleted_ones_log(tmp_path):
    old = Database(tmp_path / "old.sqlite", [FIRST])
    with old.read() as db:
        db.execute("INSERT INTO notes VALUES ('stale')")
        shutil.copy(tmp_path / "old.sqlite-wal", tmp_path / "new.sqlite-wal")
    with Database(tmp_path / "new.sqlite", [FIRST]).read() as db:
        assert db.execute("SELECT text FROM notes").fetchall() == [("kept",)]


@pytest.mark.parametrize("name", ["ledger.sqlite", "observations.sqlite", "feeds.sqlite"])
@pytest.mark.parametrize("lost", [1, 512, 3000, 4096, 10**9])
def test_a_store_cut_short_is_named_with_the_cure_and_left_alone(hdis, home, name, lost):
    path = surface.open_home(home) / name
    os.truncate(path, max(0, path.stat().st_size - lost))
    before = path.read_bytes()
    code, _, err = hdis("decide")
    assert (code, str(path) in err, "hdis restore" in err, path.read_bytes()) == (2, True, True, before)
