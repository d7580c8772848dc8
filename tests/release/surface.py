"""What a program can rely on, as sets of facts. A later release may add to each set and never take from it."""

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
    return set(json.loads((VERSION_1 / "surface.json").read_text())[kind])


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


def keep_first_rules(home):
    for policy in (home / "policy.toml", home / "sample/policy.toml"):
        policy.parent.mkdir(exist_ok=True)
        policy.write_text("rules = 1\n" + (policy.read_text() if policy.exists() else ""))


def flags():
    [commands] = [a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction)]
    found = set(commands.choices)
    for name, parser in commands.choices.items():
        for action in parser._actions:
            for flag in action.option_strings or [action.dest]:
                found |= {f"{name} {flag}", *(f"{name} {flag}={choice}" for choice in action.choices or ())}
    return found


def command_json(run):
    """`run(*args)` gives a command's standard output, in the current folder."""
    Path("table.csv").write_text(TABLE)
    return {fact for line in COMMANDS for fact in shape(json.loads(run(*line.split(), "--json")), line)}


def route_json(client):
    names = ("version", "buyers", "decision", "market", "regret", "whatif", "memos", "backtest", "status")
    paths = ("/healthz", *(f"/api/{name}" for name in names))
    return {fact for path in paths for fact in shape(client.get(path).raise_for_status().json(), path)}


def pages(client):
    memo = "/memos/2023-03-17/1/memo"
    paths = ("/", "/why", "/regret", "/whatif", "/memos", "/memos/draft", "/backtest", "/backtest/report", "/data")
    replies = {
        path: client.get(path) for path in (*paths, f"{memo}.html", f"{memo}.md", f"{memo}.pdf", "/openapi.json")
    }
    return {f"{path} {r.status_code} {r.headers['content-type'].partition(';')[0]}" for path, r in replies.items()}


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
