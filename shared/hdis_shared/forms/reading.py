"""A whole form, file or set of flags, read by its fields."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel

from hdis_shared.base.errors import FieldError, UserError, nearest
from hdis_shared.base.text import printable
from hdis_shared.forms.fields import Field

M = TypeVar("M", bound=BaseModel)
Fields = Mapping[str, Field]


@cache
def fields_of(model: type[BaseModel]) -> Fields:
    """The attributes that carry a `Field`, in order."""
    return {
        key: mark.but(needed=True) if info.is_required() else mark
        for key, info in model.model_fields.items()
        for mark in info.metadata
        if isinstance(mark, Field)
    }


def key_of(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written.strip().lower())[:40]


def try_values(fields: Fields, typed: Mapping[str, object]) -> tuple[dict[str, Any], dict[str, str]]:
    """The values that could be read, with None for an empty one, and the mistakes in the rest, both by key."""
    values: dict[str, Any] = {}
    mistakes: dict[str, str] = {}
    for written, value in typed.items():
        key = key_of(written)
        try:
            if key in values or key in mistakes:
                raise UserError("It is given twice. Remove one.")
            if key not in fields and isinstance(value, Mapping):
                raise UserError(f"There is no such section. Remove the line [{key}].")
            if key not in fields:
                raise UserError(f"That is an unknown key. {nearest(key, fields)}")
            values[key] = fields[key].read(value)
        except UserError as error:
            mistakes[key] = str(error)
    return values, mistakes


def read_values(fields: Fields, typed: Mapping[str, object], *, whole: bool = True) -> dict[str, Any]:
    """A `FieldError` has every mistake at once. Unless `whole`, a needed field may be left out, though not emptied."""
    values, mistakes = try_values(fields, typed)
    for key, field in fields.items():
        if field.needed and values.get(key) is None and (whole or key in values):
            mistakes.setdefault(key, "This is needed.")
    if mistakes:
        raise FieldError(mistakes)
    return values


def read_model(model: type[M], typed: Mapping[str, object]) -> M:
    """What is empty takes the model's default."""
    values = read_values(fields_of(model), typed)
    return model.model_validate({key: value for key, value in values.items() if value is not None})


def show_values(fields: Fields, values: BaseModel | Mapping[str, Any]) -> dict[str, str]:
    """Stored values as their boxes hold them. Empty ones are left out."""
    held = dict(values)
    return {key: text for key, field in fields.items() if (text := field.show(held.get(key)))}


def tidied(field: Field | None, typed: object) -> str:
    """As the field would print it, or else as it was typed."""
    with suppress(UserError):
        if field:
            return field.show(field.read(typed))
    return " ".join(printable(str(typed)[:200]).split())
