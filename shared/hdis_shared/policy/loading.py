"""The default policy, and a user's overrides of it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.toml_file import read_toml
from hdis_shared.policy.schema import Policy

DEFAULTS = Path(__file__).with_name("defaults.toml")


@cache
def default_policy() -> Policy:
    return Policy.model_validate(read_toml(DEFAULTS))


def load_policy(path: Path | None) -> Policy:
    """The defaults, with the file's values in their place."""
    if path is None:
        return default_policy()
    changes = read_toml(path)
    try:
        return override(default_policy(), changes)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def override(policy: Policy, changes: Mapping[str, Any]) -> Policy:
    """A validated copy, for example `override(policy, {"plateau": {"count_any_rise": True}})`."""
    try:
        return Policy.model_validate(_merge(policy.model_dump(), changes, ""))
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg'].removeprefix('Value error, ')}" for e in error.errors())
        raise UserError(f"{'; '.join(problems)}. Correct it, or remove it to use the default.") from error


def _merge(base: dict[str, Any], changes: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if key not in base:
            raise UserError(f"unknown policy key '{prefix}{key}'. {nearest(key, base)}")
        if isinstance(value, bool) and not isinstance(base[key], bool):
            raise UserError(f"{prefix}{key} cannot be true or false; its default is {base[key]}.")
        nested = isinstance(base[key], dict) and isinstance(value, Mapping)
        merged[key] = _merge(base[key], value, f"{prefix}{key}.") if nested else value
    return merged
