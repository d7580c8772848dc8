"""Marks on the fields of a model that are not computed facts, which replay therefore leaves out."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Annotated, Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python


class NotAFact:
    """Put one in a field's `Annotated` to keep the field out of replay."""


PROSE = NotAFact()  # wording, which any release may improve
Prose = Annotated[str, PROSE]
Sentences = Annotated[tuple[str, ...], PROSE]


def facts(value: object, recorded: object) -> Any:
    """`value` as JSON, without its marked fields, or those that did not yet exist when `recorded` was stored."""
    if isinstance(value, BaseModel):
        had = recorded.model_fields_set if isinstance(recorded, BaseModel) else type(value).model_fields.keys()
        return {
            name: facts(getattr(value, name), getattr(recorded, name, None))
            for name, field in type(value).model_fields.items()
            if name in had and not any(isinstance(mark, NotAFact) for mark in field.metadata)
        }
    if isinstance(value, Mapping):
        others = recorded if isinstance(recorded, Mapping) else {}
        return {key: facts(each, others.get(key)) for key, each in value.items()}
    if isinstance(value, tuple):
        pairs = zip_longest(value, recorded[: len(value)] if isinstance(recorded, tuple) else ())
        return [facts(*pair) for pair in pairs]
    return to_jsonable_python(value)
