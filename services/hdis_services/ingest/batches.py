"""Files that belong together. Half of an upload or a download must not be decided on as if it were all the data."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock

from hdis_shared.base.locks import is_held
from hdis_shared.base.settings import Settings


@contextmanager
def batch(settings: Settings) -> Iterator[None]:
    """No run starts until the block ends. Each has a lock of its own, so none waits for another."""
    path = settings.home / f"batch-{secrets.token_hex(4)}.lock"
    with ExitStack() as held:
        with suppress(OSError):  # storing the first file says what is wrong with the home
            held.enter_context(FileLock(path))
        try:
            yield
        finally:
            held.close()
            with suppress(OSError):
                path.unlink()


def is_batch_open(settings: Settings) -> bool:
    return any(map(is_held, settings.home.glob("batch-*.lock")))
