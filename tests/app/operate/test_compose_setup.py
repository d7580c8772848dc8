import errno
import os
import stat

import pytest

from hdis.operate import compose_setup

pytestmark = pytest.mark.skipif(os.getuid() != 0, reason="setup runs as root")


@pytest.fixture
def secret(home, tmp_path, monkeypatch):
    (home / "memos").mkdir(parents=True)
    for path in (home / "memos", home / "memos/mine.md", home / "ledger.sqlite"):
        path.touch()
        os.chown(path, 1234, 1234)
    monkeypatch.setenv("HDIS_NATS_PASSWORD_FILE", str(tmp_path / "secrets/nats-password"))
    return tmp_path / "secrets/nats-password"


def test_it_keeps_the_password_and_leaves_host_folders_to_their_owner(home, secret):
    memos, passwords = home / "memos", set()
    for _ in range(2):
        compose_setup.main()
        passwords.add(secret.read_text())
    assert len(passwords) == 1 and secret.stat().st_uid == (home / "ledger.sqlite").stat().st_uid == 1000
    assert (memos.stat().st_uid, memos.stat().st_gid, (memos / "mine.md").stat().st_uid) == (1234, 1000, 1234)
    assert memos.stat().st_mode & stat.S_IWGRP


def test_what_the_services_wrote_follows_a_change_of_user(home, secret, monkeypatch):
    compose_setup.main()
    theirs = [home / "memos/default", home / "memos/default/memo.pdf", home / "buyers/default.toml"]
    theirs[0].mkdir()
    for path in theirs:
        path.touch()
        os.chown(path, 1000, 1000)
    monkeypatch.setenv("HDIS_UID", "1001")
    compose_setup.main()
    assert {path.stat().st_uid for path in (*theirs, secret, home / "ledger.sqlite")} == {1001}
    assert (home / "memos/mine.md").stat().st_uid == 1234


def test_a_refusing_mount_and_a_vanishing_file_stop_nothing(home, secret, monkeypatch, capsys):
    (home / "ledger.sqlite-wal").touch()
    chown = os.chown

    def unwilling(path, *owner, **options):
        if path == home / "memos":
            raise OSError(errno.EPERM, "Operation not permitted")
        (home / "ledger.sqlite-wal").unlink(missing_ok=True) if path.name.endswith("-wal") else None
        chown(path, *owner, **options)

    monkeypatch.setattr(os, "chown", unwilling)
    compose_setup.main()
    [warning] = capsys.readouterr().err.splitlines()
    assert str(home / "memos") in warning and (home / "ledger.sqlite").stat().st_uid == 1000
