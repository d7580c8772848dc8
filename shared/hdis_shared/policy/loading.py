"""The default policy, and a user's overrides of it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hdis_shared.base.errors import UserError, nearest
from hdis_shared.base.toml_file import read_toml
from hdis_shared.policy.schema import Policy, RulebookNumber

DEFAULTS = Path(__file__).with_name("defaults.toml")
_POLICY_1 = Path(__file__).with_name("policy_1.toml")
# What each set of rules does not read: whole sections, or single keys.
UNREAD: dict[RulebookNumber, tuple[str, ...]] = {
    1: ("turn", "year_on_year", "owning", "precedents"),
    2: (
        "plateau.count_any_rise",
        "plateau.moi_change_max",
        "plateau.sales_change_min",
        "leverage.range_slope",
        "leverage.range_origin",
        "montecarlo.binding_probability",
        "montecarlo.binding_leverage",
        "guards.streak_months",
    ),
}


@cache
def default_policy(rules: RulebookNumber = 2) -> Policy:
    numbers = read_toml(DEFAULTS)
    if rules == 1:
        numbers = _merge(numbers, read_toml(_POLICY_1), "") | dict.fromkeys(UNREAD[1])
    return Policy.model_validate(numbers)


def load_policy(path: Path | None) -> Policy:
    """The defaults of the rules that the file chooses, with the file's values in their place."""
    if path is None:
        return default_policy()
    changes = read_toml(path)
    try:
        return override(default_policy(), changes)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def override(policy: Policy, changes: Mapping[str, Any]) -> Policy:
    """A validated copy, as in `override(policy, {"turn": {"confirm_months": 3}})`.

    A change of `rules` starts again from the defaults of those rules.
    """
    rules = changes.get("rules", policy.rules)
    if type(rules) is not int or rules not in UNREAD:
        raise UserError("rules must be 1 or 2, without quotes. Remove it to use the current rules.")
    base = policy if rules == policy.rules else default_policy(rules)
    # Sections that these rules lack are merged too, so that a misspelt key in them is still refused.
    absent = {name: None for name, section in base if section is None}
    known = base.model_dump(exclude={"unread"}) | default_policy(2).model_dump(include=set(absent))
    unread = [key for key in _keys(changes) if {key, key.partition(".")[0]} & set(UNREAD[base.rules])]
    try:
        return Policy.model_validate(_merge(known, changes, "") | absent | {"unread": sorted({*base.unread, *unread})})
    except ValidationError as error:
        problems = (
            ": ".join(filter(None, (".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, "))))
            for e in error.errors()
        )
        raise UserError(f"{'; '.join(problems)}. Correct it, or remove it to use the default.") from error


def _keys(changes: Mapping[str, Any]) -> list[str]:
    return [f"{name}.{key}" for name, section in changes.items() if isinstance(section, Mapping) for key in section]


def _merge(base: dict[str, Any], changes: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if prefix and key in {"rules", "version"}:
            raise UserError(f"{key} stands under the heading [{prefix[:-1]}]. Move it above the first heading.")
        if key not in base:
            raise UserError(f"unknown policy key '{prefix}{key}'. {nearest(key, base)}")
        if isinstance(value, bool) and not isinstance(base[key], bool):
            raise UserError(f"{prefix}{key} cannot be true or false; its default is {base[key]}.")
        nested = isinstance(base[key], dict) and isinstance(value, Mapping)
        merged[key] = _merge(base[key], value, f"{prefix}{key}.") if nested else value
    return merged
