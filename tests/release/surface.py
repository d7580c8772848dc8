"""What a program can rely on. `surface.json` has the facts whose names the released manual shows, and only grows."""

import argparse
import json
import shutil
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from hdis.cli import build_parser
from hdis_shared import events

VERSION_1 = Path(__file__).with_name("version_1")
LAST_DAY = "2023-03-18"
TABLE = "date,segment,price_cut_pct\n2023-01,condo,20\n"
COMMANDS = (
    "decide",
    "decide --sample --as-of 2025-04-18",
    "explain",
    "explain --entry 1",
    "history",
    "replay --all",
    "status",
    "export",
    "export --all",
    "memo",
    "whatif --price 400k 500k",
    "cost --price 650k --down 10% --rate 4.5 --income 160k --cash 100k",
    "backtest --calibration",
    "audit --days 2",
    "depart --buyer default --did bought --why moved",
    "init --buyer other --price 500k",
    "import table.csv",
)


def released(kind):
    return set(json.loads(Path(__file__).with_name("surface.json").read_text())[kind])


def open_home(folder):
    """A copy of the home that version 1 wrote."""
    shutil.copytree(VERSION_1 / "home", folder)
    return folder


def shape(value, path):
    """Each key with its type. A null says only that the key is there."""
    yield path
    if isinstance(value, dict) and not path.endswith(".reads"):  # it names the conditions of the rules in force
        for key, inner in value.items():
            yield from shape(inner, f"{path}.{key}")
    elif isinstance(value, list):
        yield from [] if value else [f"{path}: empty"]
        for inner in value:
            yield from shape(inner, f"{path}[]")
    elif value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"


def lost(kind, found):
    """Released facts that are not among those found, apart from the items of a list that happens to be empty."""
    empty = tuple(fact.replace(": empty", "[]") for fact in found if fact.endswith(": empty"))
    return {fact for fact in released(kind) - found if not fact.startswith(empty)}


def flags(parser=None, command="hdis"):
    found = {command}
    for action in (parser or build_parser())._actions:
        if isinstance(action, argparse._SubParsersAction):
            found = found.union(*(flags(inner, f"{command} {name}") for name, inner in action.choices.items()))
        else:
            found |= {f"{command} {flag}" for flag in action.option_strings}
    return found


def command_json(run):
    """`run(*args)` gives a command's standard output, in the current folder."""
    Path("table.csv").write_text(TABLE)
    return {fact for line in COMMANDS for fact in shape(json.loads(run(*line.split(), "--json")), line)}


def route_json(client):
    names = ("version", "buyers", "decision", "market", "regret", "whatif", "memos", "backtest", "status")
    paths = ("/healthz", *(f"/api/{name}" for name in names))
    return {fact for path in paths for fact in shape(client.get(path).raise_for_status().json(), path)}


def public_events():
    def facts(schema, path, definitions):
        if "$ref" in schema:
            schema = definitions[schema["$ref"].rpartition("/")[2]]
        if "type" in schema:
            yield f"{path}: {schema['type']} {' '.join(schema.get('enum', ()))}".strip()
        for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
            yield from facts(inner, path, definitions)
        for key, inner in schema.get("properties", {}).items():
            yield from facts(inner, f"{path}.{key}", definitions)

    schemas = {kind.subject: kind.model_json_schema(mode="serialization") for kind in (*events.PUBLIC, events.Call)}
    return {fact for subject, schema in schemas.items() for fact in facts(schema, subject, schema.get("$defs"))}


def metrics(service, text):
    families = [family for family in text_string_to_metric_families(text) if family.name.startswith("hdis_")]
    return {f"{service} {family.name} {family.type}" for family in families} | {
        f"{service} {family.name} {{{label}}}" for family in families for s in family.samples for label in s.labels
    }
