"""Sessions and invitations, in `access.sqlite` beside the password. Only a keyed hash of each token is kept."""

import hmac
import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from sqlite3 import Connection
from typing import Literal, NamedTuple

from hdis_shared.base import clock
from hdis_shared.base.database import SIDE_FILES, Database
from hdis_shared.base.errors import StoreError
from hdis_shared.base.settings import Settings

OWNER_STAYS = timedelta(days=30)  # from signing in
BUYER_STAYS = timedelta(days=90)  # from the last visit, since a buyer has no password to come back with
INVITATION_LASTS = timedelta(days=7)
PassKind = Literal["session", "invitation"]
_MIGRATIONS = [
    [
        "CREATE TABLE passes (key TEXT PRIMARY KEY, kind TEXT NOT NULL, buyer TEXT, sample INTEGER NOT NULL, "
        "expires REAL NOT NULL)"
    ]
]
_LIVE = "SELECT kind, buyer, expires FROM passes WHERE expires > ? AND (buyer IS NULL OR sample = ?)"


class Pass(NamedTuple):
    kind: PassKind
    buyer: str | None  # None is the owner
    expires: datetime


def passes_path(settings: Settings) -> Path:
    return settings.root / "access.sqlite"


class Passes:
    """`secret` is the password's, so no pass outlives it. A buyer's is for the real home or the sample, never both."""

    def __init__(self, settings: Settings, secret: str) -> None:
        self._settings, self._secret = settings, secret

    def issue(self, kind: PassKind, buyer: str | None) -> tuple[str, Pass]:
        with _database(self._settings, create=True).write() as db:
            return self._issue(db, kind, buyer)

    def find(self, kind: PassKind, token: str) -> Pass | None:
        with _database(self._settings).read() as db:
            return self._find(db, kind, token)

    def exchange(self, invitation: str) -> str | None:
        """A session for an invitation. It is one transaction, so of two who try at once only one gets in."""
        with _database(self._settings, create=True).write() as db:
            if (found := self._find(db, "invitation", invitation)) is None:
                return None
            db.execute("DELETE FROM passes WHERE key = ?", (self._key(invitation),))
            return self._issue(db, "session", found.buyer)[0]

    def resume(self, token: str) -> Pass | None:
        """The session of a request. A buyer's is lengthened, at most once a day."""
        found, until = self.find("session", token), clock.now() + BUYER_STAYS
        if found and found.buyer is not None and until - found.expires > timedelta(days=1):
            with suppress(StoreError), _database(self._settings).write() as db:  # a full disk locks nobody out
                db.execute("UPDATE passes SET expires = ? WHERE key = ?", (until.timestamp(), self._key(token)))
        return found

    def end(self, token: str) -> None:
        _delete(self._settings, "key = ?", self._key(token))

    def _issue(self, db: Connection, kind: PassKind, buyer: str | None) -> tuple[str, Pass]:
        lasts = INVITATION_LASTS if kind == "invitation" else OWNER_STAYS if buyer is None else BUYER_STAYS
        token, now = secrets.token_hex(20), clock.now()  # a link that ends in a dash is cut short by some apps
        row = self._key(token), kind, buyer, self._settings.sample, (now + lasts).timestamp()
        db.execute("DELETE FROM passes WHERE expires <= ?", (now.timestamp(),))
        db.execute("INSERT INTO passes VALUES (?, ?, ?, ?, ?)", row)
        return token, Pass(kind, buyer, now + lasts)

    def _find(self, db: Connection, kind: PassKind, token: str) -> Pass | None:
        return next(iter(_live(db, self._settings, "kind = ? AND key = ?", kind, self._key(token))), None)

    def _key(self, token: str) -> str:
        return hmac.new(self._secret.encode(), token.encode(errors="replace"), "sha256").hexdigest()


def buyers_passes(settings: Settings) -> dict[str, list[Pass]]:
    """Those that still work, by buyer, the soonest to expire first."""
    held: dict[str, list[Pass]] = {}
    with _database(settings).read() as db:
        for each in _live(db, settings, "buyer IS NOT NULL ORDER BY expires"):
            held.setdefault(str(each.buyer), []).append(each)
    return held


def end_access(settings: Settings, buyer: str) -> None:
    """Ends a buyer's sessions and invitations, and leaves no trace of their id in the store."""
    if _delete(settings, "buyer = ? AND sample = ?", buyer, settings.sample):
        with suppress(StoreError):  # a request is reading the file, and its log goes when that closes it
            _database(settings).scrub()


def end_all(settings: Settings) -> None:
    """A damaged store is removed, since all that it held is ending anyway."""
    try:
        _delete(settings, "TRUE")
    except StoreError:
        for ending in ("", *SIDE_FILES):
            Path(f"{passes_path(settings)}{ending}").unlink(missing_ok=True)


def _database(settings: Settings, *, create: bool = False) -> Database:
    return Database(passes_path(settings), _MIGRATIONS, create=create)


def _live(db: Connection, settings: Settings, where: str, *values: str) -> list[Pass]:
    rows = db.execute(f"{_LIVE} AND {where}", (clock.now().timestamp(), settings.sample, *values))
    return [Pass(kind, buyer, datetime.fromtimestamp(expires, UTC)) for kind, buyer, expires in rows]


def _delete(settings: Settings, where: str, *values: object) -> int:
    if (database := _database(settings)).absent:
        return 0
    with database.write() as db:
        return db.execute(f"DELETE FROM passes WHERE {where}", values).rowcount
