"""Where things are kept, from the environment."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from hdis_shared.base.errors import UserError


def env_flag(name: str) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value not in {"", "0", "false", "no", "off", "1", "true", "yes", "on"}:
        raise UserError(f"{name} is '{value}'. Set it to 1 or 0.")
    return value in {"1", "true", "yes", "on"}


def env_number(name: str, default: float) -> float:
    """A setting that is zero or more."""
    value = os.environ.get(name, "").strip()
    try:
        number = float(value) if value else default
    except ValueError:
        number = -1
    if not 0 <= number < float("inf"):
        raise UserError(f"{name} is '{value}'. Set it to a number, such as {default:g}.")
    return number


@dataclass(frozen=True)
class Settings:
    root: Path  # HDIS_HOME
    sample: bool = False
    offline: bool = False

    @classmethod
    def from_env(cls, *, sample: bool = False) -> "Settings":
        root = Path(os.environ.get("HDIS_HOME") or user_data_path("gta-hdis", appauthor=False)).expanduser()
        sample = sample or env_flag("HDIS_SAMPLE")
        return cls(root.absolute(), sample, offline=sample or env_flag("HDIS_OFFLINE"))

    @property
    def home(self) -> Path:
        """The sample has a home of its own, so synthetic and real data never mix."""
        return self.root / "sample" if self.sample else self.root

    @property
    def observations_db(self) -> Path:
        return self.home / "observations.sqlite"

    @property
    def ledger_db(self) -> Path:
        return self.home / "ledger.sqlite"

    @property
    def buyers(self) -> Path:
        return self.home / "buyers"

    @property
    def inbox(self) -> Path:
        return self.home / "inbox"

    @property
    def memos(self) -> Path:
        return self.home / "memos"

    @property
    def cache(self) -> Path:
        """Safe to delete."""
        return self.root / "cache"

    @property
    def policy_file(self) -> Path | None:
        """HDIS_POLICY, else policy.toml in the home if there is one."""
        if named := os.environ.get("HDIS_POLICY"):
            return Path(named).expanduser()
        path = self.home / "policy.toml"
        return path if path.exists() else None
