"""The NATS server's accounts: one for the services, and one for guests, who can only read public events.

Permissions alone would not do. NATS does not check a reply subject, so a guest in the services' account could have the
server answer into a stream.
"""

import json
import secrets
from pathlib import Path

from hdis_shared.base.atomic import write_whole
from hdis_shared.bus.settings import SERVICE_USER
from hdis_shared.bus.topology import PUBLIC_STREAM, ROUTES, consumer_name
from hdis_shared.events import PUBLIC, Call

ACCOUNT = "HDIS"
_FIRST_ACCOUNT = "$G"  # where version 1 kept its streams
_READS = [*(event.subject for event in PUBLIC), "_INBOX.>"]
_CROSSING = [Call.subject, "$JS.API.>", "$JS.ACK.>", "$JS.FC.>"]
# Each is followed by a consumer's name. With `js_ack_fc_v2`, a domain and an account come before the stream.
_OF_A_CONSUMER = [
    *(
        f"$JS.API.CONSUMER.{verb}.{PUBLIC_STREAM}"
        for verb in ("CREATE", "DURABLE.CREATE", "INFO", "MSG.NEXT", "DELETE")
    ),
    *(f"$JS.{kind}.{before}{PUBLIC_STREAM}" for kind in ("ACK", "FC") for before in ("", "*.*.")),
]
_ASKS = [
    Call.subject,
    "$JS.API.INFO",
    "$JS.API.STREAM.NAMES",
    *(f"$JS.API.{verb}.{PUBLIC_STREAM}" for verb in ("STREAM.INFO", "STREAM.MSG.GET", "CONSUMER.CREATE")),
    *(f"{subject}.>" for subject in _OF_A_CONSUMER),
]


def write_private(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text.encode(), private=True)


def ensure_password(path: Path) -> str:
    if not path.exists():
        write_private(path, secrets.token_hex(24))
    return path.read_text().strip()


def access_config(password: str) -> str:
    ours = [
        consumer_name(service, PUBLIC_STREAM) for service, route in ROUTES.items() if PUBLIC_STREAM in route.filters
    ]
    denied = [f"{subject}.{name}{rest}" for subject in _OF_A_CONSUMER for name in ours for rest in ("", ".>")]
    permissions = {"publish": {"allow": _ASKS, "deny": denied}, "subscribe": {"allow": _READS}}
    shared = {"service": _CROSSING, "stream": _READS}
    accounts = {
        ACCOUNT: {
            "jetstream": "enabled",
            "users": [{"user": SERVICE_USER, "password": password}],
            "exports": [
                *({"service": subject, "response_type": "stream"} for subject in _CROSSING),
                *({"stream": subject} for subject in _READS),
            ],
        },
        "GUESTS": {
            "users": [{"user": "guest", "password": "guest", "permissions": permissions}],
            "imports": [{kind: {"account": ACCOUNT, "subject": s}} for kind in shared for s in shared[kind]],
        },
    }
    return f"accounts: {json.dumps(accounts, indent=2)}\nno_auth_user: guest\n"


def adopt_streams(store: Path) -> None:
    """Gives version 1's streams to the services' account. No server may be running on `store`."""
    account = store / "jetstream" / ACCOUNT
    if account.with_name(_FIRST_ACCOUNT).is_dir() and not account.exists():
        account.with_name(_FIRST_ACCOUNT).rename(account)
