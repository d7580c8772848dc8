"""A TOML file of entries, each under a heading such as [[quote]]."""

from collections.abc import Callable, Mapping
from typing import Any

from hdis_shared.base.errors import FieldError, UserError, quoted
from hdis_shared.base.toml_file import parse_toml

Reader = Callable[[Mapping[str, object]], Any]


def read_tables(content: bytes, name: str, readers: Mapping[str, Reader], most: int) -> dict[str, list[Any]]:
    """What each kind's reader made of its tables, in order. The first kind is the main one. Every mistake is told."""
    tables: dict[str, list[Any]] = {kind: [] for kind in readers}
    main = next(iter(readers))
    cure = f"Start each {main} with the line [[{main}]]."
    for key, value in parse_toml(content, name).items():
        kind, found = key.lower().removesuffix("s"), value if isinstance(value, list) else [value]
        if kind not in readers or not all(isinstance(table, dict) for table in found):
            raise UserError(f"{name} has {quoted(key)} outside any {main}. {cure}")
        tables[kind] += found
    if not any(tables.values()):
        raise UserError(f"{name} holds no {main}. {cure}")
    problems = []
    for kind, found in tables.items():
        if len(found) > most:
            raise UserError(f"{name} holds {len(found)} {kind}s, and the limit is {most}. Remove some.")
        for place, table in enumerate(found):
            try:
                found[place] = readers[kind](table)
            except FieldError as error:
                problems += [f"{name}, {kind} {place + 1}: {line}" for line in str(error).splitlines()]
    if problems:
        raise UserError("\n".join(problems))
    return tables
