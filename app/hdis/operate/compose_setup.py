"""Compose's one-off job, and the only one run as root: it hands the volumes to the services' user."""

import os
import stat
from pathlib import Path

from pydantic import NonNegativeInt

from hdis_shared.base.settings import Environment, Settings
from hdis_shared.bus.access import access_config, ensure_password, write_private
from hdis_shared.bus.settings import password_file


class _Owner(Environment):
    uid: NonNegativeInt = 1000
    gid: NonNegativeInt = 1000


def main() -> None:
    settings = Settings.from_env()
    owner = _Owner.read()
    uid, gid = owner.uid, owner.gid
    password = password_file(settings)
    write_private(password.with_name("access.conf"), access_config(ensure_password(password)))
    os.chown(password, uid, gid)

    homes = [Settings(settings.root), Settings(settings.root, sample=True)]
    from_host = {folder for home in homes for folder in (home.buyers, home.inbox, home.memos)}
    for folder in from_host:
        folder.mkdir(parents=True, exist_ok=True)
        status = folder.stat()
        if status.st_uid != uid:  # its owner keeps it, and the services' group may write there too
            os.chown(folder, -1, gid)
            folder.chmod(status.st_mode | stat.S_IRWXG | stat.S_ISGID)
    for parent, folders, files in os.walk(settings.root):
        folders[:] = [name for name in folders if Path(parent, name) not in from_host]
        for path in (Path(parent), *(Path(parent, name) for name in files)):
            os.chown(path, uid, gid, follow_symlinks=False)


if __name__ == "__main__":
    main()
