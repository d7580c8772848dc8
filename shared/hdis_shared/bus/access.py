"""The NATS server's accounts: one for the services, and a guest who can only read public events."""

import json
import secrets
from pathlib import Path

from hdis_shared.base.atomic import write_whole
from hdis_shared.bus.settings import SERVICE_USER
from hdis_shared.bus.topology import PUBLIC_STREAM
from hdis_shared.events import PUBLIC, Call

_GUEST_READS = [*(event.subject for event in PUBLIC), "_INBOX.>"]
_GUEST_ASKS = [
    Call.subject,
    "$JS.API.INFO",
    "$JS.API.STREAM.NAMES",
    *(f"$JS.API.{verb}.{PUBLIC_STREAM}" for verb in ("STREAM.INFO", "STREAM.MSG.GET", "CONSUMER.CREATE")),
    *(
        f"$JS.API.CONSUMER.{verb}.{PUBLIC_STREAM}.>"
        for verb in ("CREATE", "DURABLE.CREATE", "INFO", "MSG.NEXT", "DELETE")
    ),
    f"$JS.ACK.{PUBLIC_STREAM}.>",
    f"$JS.FC.{PUBLIC_STREAM}.>",
]


def write_private(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text.encode(), private=True)


def ensure_password(path: Path) -> str:
    if not path.exists():
        write_private(path, secrets.token_hex(24))
    return path.read_text().strip()


def access_config(password: str) -> str:
    guest = {"publish": {"allow": _GUEST_ASKS}, "subscribe": {"allow": _GUEST_READS}}
    users = [{"user": SERVICE_USER, "password": password}, {"user": "guest", "password": "guest", "permissions": guest}]
    return f"authorization: {json.dumps({'users': users}, indent=2)}\nno_auth_user: guest\n"
