"""The AsyncAPI document, built from the routes and event models. `make docs` writes it."""

import json
from importlib.metadata import version
from typing import Any

from pydantic.json_schema import models_json_schema

from hdis_shared import events
from hdis_shared.bus import topology

Json = dict[str, Any]


def document() -> Json:
    kinds: list[type[events.Event]] = [*events.PUBLIC, events.Call, *events.INTERNAL]
    refs, schemas = models_json_schema(
        [(kind, "serialization") for kind in kinds], ref_template="#/components/schemas/{model}"
    )
    channels: Json = {}
    for kind in (*events.PUBLIC, *events.INTERNAL):
        stream = topology.PUBLIC_STREAM if kind in events.PUBLIC else topology.INTERNAL_STREAM
        promise = "Public and stable" if kind in events.PUBLIC else "Internal, and may change"
        about = f"{kind.__doc__} {promise}; in the stream {stream}."
        channels[kind.subject] = _channel(kind.subject, about, refs[kind, "serialization"])
    ask = events.Call.subject
    channels[ask] = _channel(ask, "Ask with a buyer's id, or with nothing for all.", {"type": "string"}, "text/plain")
    calls = {"type": "array", "items": refs[events.Call, "serialization"]}
    channels[f"{ask}.reply"] = _channel(None, "The latest decision of each buyer asked for.", calls)
    channels["deadletter"] = _channel(
        "deadletter.{service}", "An event that could not be handled, with Hdis-Subject and Hdis-Reason headers.", {}
    ) | {"parameters": {"service": {"enum": list(topology.ROUTES)}}}

    operations: Json = {
        f"decision receives {ask}": _operation("receive", ask) | {"reply": {"channel": _ref(f"{ask}.reply")}}
    }
    for service, route in topology.ROUTES.items():
        for kind in route.reads:
            operations[f"{service} receives {kind.subject}"] = _operation("receive", kind.subject)
        for channel in (*route.subjects, *(["deadletter"] if route.reads else [])):
            operations[f"{service} sends {channel}"] = _operation("send", channel)
    return {
        "asyncapi": "3.0.0",
        "info": {"title": "GTA-HDIS events", "version": version("gta-hdis")},
        "defaultContentType": "application/json",
        "servers": {"local": {"host": "127.0.0.1:4222", "protocol": "nats"}},
        "channels": channels,
        "operations": {name.replace(" ", "-"): operation for name, operation in operations.items()},
        "components": {"schemas": schemas["$defs"]},
    }


def _channel(address: str | None, about: str, payload: Json, content_type: str = "application/json") -> Json:
    message = {"contentType": content_type, "payload": payload}
    return {"address": address, "description": about, "messages": {"message": message}}


def _ref(channel: str) -> Json:
    return {"$ref": f"#/channels/{channel}"}


def _operation(action: str, channel: str) -> Json:
    return {"action": action, "channel": _ref(channel)}


if __name__ == "__main__":
    print(json.dumps(document(), indent=1))
