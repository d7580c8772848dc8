"""The web page's password, and tokens for programs. One covers the real home and the sample."""

import secrets
from pathlib import Path
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from pydantic import Field, ValidationError

from hdis.features.access.passes import end_all
from hdis_shared.base.atomic import write_whole
from hdis_shared.base.errors import Remedy, UserError
from hdis_shared.base.frozen import Frozen
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest

SHORTEST, LONGEST = 8, 256
PASSWORD_FILE = Path("web-password.json")


class Credentials(Frozen):
    password_hash: str
    secret: str = Field(min_length=32)  # keys sessions and invitations; a new password brings a new one
    token_hashes: tuple[str, ...] = ()

    def accepts_password(self, typed: str) -> bool:
        try:
            return PasswordHasher().verify(self.password_hash, _as_bytes(typed))
        except (VerificationError, InvalidHashError):
            return False

    def accepts_token(self, token: str) -> bool:
        """A token is too long to guess, so a fast hash will do."""
        return digest(token.encode()) in self.token_hashes


def credentials_path(settings: Settings) -> Path:
    return settings.root / PASSWORD_FILE


def read_credentials(settings: Settings) -> Credentials | None:
    """A file that cannot be read is an error, and never the same as having no password."""
    path = credentials_path(settings)
    try:
        return Credentials.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValidationError) as error:
        raise UserError(f"{path} cannot be read.", Remedy("Set the password again with `hdis password`.")) from error


def fault_in(password: str) -> str | None:
    if SHORTEST <= len(password) <= LONGEST and password.strip():
        return None
    return f"A password needs {SHORTEST} to {LONGEST} characters. A few unrelated words make a good one."


def set_password(settings: Settings, password: str) -> Credentials:
    """It signs everyone out, and withdraws every token and invitation."""
    if problem := fault_in(password):
        raise UserError(problem)
    credentials = Credentials(password_hash=PasswordHasher().hash(_as_bytes(password)), secret=secrets.token_hex(32))
    _save(settings, credentials)
    end_all(settings)
    return credentials


def remove_password(settings: Settings) -> None:
    path = credentials_path(settings)
    try:
        end_all(settings)
        path.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot remove {path}: {error.strerror}. Check who owns it.") from error


def new_token(settings: Settings) -> str:
    held, token = _required(settings), f"hdis_{secrets.token_urlsafe(32)}"
    _save(settings, held.model_copy(update={"token_hashes": (*held.token_hashes, digest(token.encode()))}))
    return token


def revoke_tokens(settings: Settings) -> None:
    _save(settings, _required(settings).model_copy(update={"token_hashes": ()}))


def _required(settings: Settings) -> Credentials:
    if credentials := read_credentials(settings):
        return credentials
    raise UserError("There is no password, so no token is needed. Set one first with `hdis password`.")


def _save(settings: Settings, credentials: Credentials) -> None:
    path = credentials_path(settings)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, credentials.model_dump_json().encode(), private=True)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Set HDIS_HOME to a folder you own.") from error


def _as_bytes(password: str) -> bytes:
    """A terminal and a phone may spell an accented letter differently."""
    return normalize("NFKC", password).encode(errors="replace")
