"""Where things are kept, from the environment."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic import ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from hdis_shared.base.errors import UserError


class Environment(BaseSettings):
    """A group of HDIS_* variables. A mistake in one group stops only what reads it. A blank counts as unset."""

    model_config = SettingsConfigDict(env_prefix="HDIS_", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _trimmed(cls, values: dict[str, object]) -> dict[str, object]:
        return {name: text for name, value in values.items() if (text := str(value).strip())}

    @classmethod
    def read(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:  # the value is not quoted, since it can be a secret
            first = error.errors()[0]
            name, problem = f"{cls.model_config['env_prefix']}{first['loc'][0]}".upper(), first["msg"]
            raise UserError(f"{name} cannot be used. {problem}. Correct it, or unset it.") from None


class _Home(Environment):
    home: Path = user_data_path("gta-hdis", appauthor=False)
    sample: bool = False
    offline: bool = False
    policy: Path | None = None


@dataclass(frozen=True)
class Settings:
    root: Path  # HDIS_HOME
    sample: bool = False
    offline: bool = False
    named_policy: Path | None = None

    @classmethod
    def from_env(cls, *, sample: bool = False) -> "Settings":
        env = _Home.read()
        sample = sample or env.sample
        return cls(env.home.expanduser().absolute(), sample, sample or env.offline, env.policy)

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
    def arriving_buyers(self) -> Path:
        """Profiles that were saved together, until each is in its place."""
        return self.buyers / ".arriving.tmp"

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
        if self.named_policy:
            return self.named_policy.expanduser()
        path = self.home / "policy.toml"
        return path if path.exists() else None
