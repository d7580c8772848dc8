"""Insurance quotes and an inspection's findings, from TOML files."""

from collections.abc import Callable
from typing import Any, TypeVar

from hdis_services.journey.edits import MOST_ENTRIES
from hdis_services.journey.entries import Typed, parse_cover, parse_fields, parse_finding
from hdis_services.journey.words.fields import CERTIFICATE
from hdis_shared.base.errors import FieldError, UserError, quoted
from hdis_shared.base.toml_file import parse_toml
from hdis_shared.property.state import Certificate, Finding, InsuranceQuote

T = TypeVar("T")


def read_cover(content: bytes, name: str) -> list[InsuranceQuote]:
    return _each(_tables(content, name, "quote")["quote"], f"{name}, quote", parse_cover)


def read_inspection(content: bytes, name: str) -> tuple[list[Finding], Certificate]:
    tables = _tables(content, name, "finding", "certificate")
    answers = _each(tables["certificate"], f"{name}, certificate", lambda typed: parse_fields(CERTIFICATE, typed))
    certificate = Certificate(**{key: value for table in answers for key, value in table.items()})
    return _each(tables["finding"], f"{name}, finding", parse_finding), certificate


def _tables(content: bytes, name: str, *kinds: str) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {kind: [] for kind in kinds}
    cure = f"Start each {kinds[0]} with the line [[{kinds[0]}]]."
    for key, value in parse_toml(content, name).items():
        kind, tables = key.lower().removesuffix("s"), value if isinstance(value, list) else [value]
        if kind not in kinds or not all(isinstance(table, dict) for table in tables):
            raise UserError(f"{name} has {quoted(key)} outside any {kinds[0]}. {cure}")
        found[kind] += tables
    if not any(found.values()):
        raise UserError(f"{name} holds no {kinds[0]}. {cure}")
    if len(found[kinds[0]]) > MOST_ENTRIES:
        raise UserError(f"{name} holds over {MOST_ENTRIES} {kinds[0]}s. Remove some.")
    return found


def _each(tables: list[Any], where: str, parse: Callable[[Typed], T]) -> list[T]:
    read, problems = [], []
    for number, table in enumerate(tables, 1):
        try:
            read.append(parse(table))
        except FieldError as error:
            problems += [f"{where} {number}: {line}" for line in str(error).splitlines()]
    if problems:
        raise UserError("\n".join(problems))
    return read
