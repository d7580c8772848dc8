"""Compose's one-off job, and the only one run as root: it hands the volumes to the services' user."""

import os
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import NonNegativeInt

from hdis.operate.accounts import access_config, ensure_password, write_private
from hdis.operate.opening import SHARED
from hdis_shared.base.settings import Environment, Settings
from hdis_shared.bus.settings import password_file


class _Setup(Environment):
    uid: NonNegativeInt = 1000
    gid: NonNegativeInt = 1000
    files: Path | None = None  # the host's folder in which commands run


def main() -> None:
    settings, setup = Settings.from_env(), _Setup.read()
    password = password_file(settings)
    earlier = password.stat().st_uid if password.exists() else setup.uid
    write_private(password.with_name("access.conf"), access_config(ensure_password(password)))

    homes = [Settings(settings.root), Settings(settings.root, sample=True)]
    from_host = {folder for home in homes for folder in (home.buyers, home.inbox, home.memos, setup.files) if folder}
    for folder in from_host:
        with _unless_refused(folder):
            _share(folder, earlier, setup)
    for path in _everything(settings.root, from_host):
        with _unless_refused(path):
            os.chown(path, setup.uid, setup.gid, follow_symlinks=False)
    os.chown(password, setup.uid, setup.gid)  # last, since its owner says who the services were


def _share(folder: Path, earlier: int, setup: _Setup) -> None:
    """The host's user keeps what is theirs, and other accounts are shut out. What the services wrote follows them."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in _everything(folder) if earlier != setup.uid else ():
        with _unless_refused(path):
            if path != folder and path.lstat().st_uid == earlier:
                os.chown(path, setup.uid, setup.gid, follow_symlinks=False)
    status = folder.stat()
    if status.st_uid != setup.uid:
        os.chown(folder, -1, setup.gid)
        folder.chmod(SHARED)
    else:
        folder.chmod(stat.S_IRWXU)


def _everything(top: Path, apart_from: Collection[Path] = ()) -> Iterator[Path]:
    for parent, folders, files in os.walk(top):
        folders[:] = [name for name in folders if Path(parent, name) not in apart_from]
        yield from (Path(parent), *(Path(parent, name) for name in files))


@contextmanager
def _unless_refused(path: Path) -> Iterator[None]:
    """Shared folders on macOS, Windows and network drives refuse a change of owner, and mostly work without one."""
    try:
        yield
    except FileNotFoundError:
        pass  # a running service's passing file
    except OSError as error:
        print(
            f"Cannot hand {path} to the services ({error.strerror}). They may be unable to write there.",
            file=sys.stderr,
        )


if __name__ == "__main__":
    main()
