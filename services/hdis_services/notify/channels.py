"""The channels, in a file that only its owner can read, since their URLs hold passwords."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from filelock import FileLock
from pydantic import ValidationError

from hdis_services.notify.models import SecretChannel
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import StoreError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.settings import Settings

FOLDER = "notify"


class _File(Frozen):
    channels: tuple[SecretChannel, ...]


@lru_cache(1)
def _parsed(content: bytes) -> _File:
    return _File.model_validate_json(content)


class ChannelBook:
    def __init__(self, settings: Settings) -> None:
        self.path = settings.home / FOLDER / "channels.json"

    def channels(self) -> tuple[SecretChannel, ...]:
        """Oldest first."""
        try:
            return _parsed(self.path.read_bytes()).channels
        except FileNotFoundError:
            return ()
        except OSError as error:
            raise StoreError(f"Cannot read {self.path}: {error.strerror}. Check who owns it.") from error
        except ValidationError:  # whose message would quote the file
            raise StoreError(
                f"{self.path} is damaged. Restore it from a backup, or delete it and add the channels again."
            ) from None

    @contextmanager
    def changing(self) -> Iterator[dict[str, SecretChannel]]:
        """The channels by id, saved when the block ends."""
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(f"{self.path}.lock"):
                channels = {channel.id: channel for channel in self.channels()}
                yield channels
                content = _File(channels=tuple(channels.values())).model_dump_json(indent=1)
                write_whole(self.path, content.encode(), private=True)
        except OSError as error:
            raise StoreError(f"Cannot write {self.path}: {error.strerror}. Check who owns its folder.") from error
