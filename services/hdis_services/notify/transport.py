"""Apprise, kept to the network, to a time limit, and out of the logs."""

import logging
import re
import threading
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, NamedTuple

from hdis_services.notify.models import Failure, Message
from hdis_services.notify.public_only import leads_inside, public_only
from hdis_shared.base.errors import UserError

if TYPE_CHECKING:
    from apprise import NotifyBase

LONGEST_URL = 2000
LONGEST_SECONDS = 60
# Apprise can also run programs, write to the system's log and drive devices. A URL can come from a web form, so only
# these are let through, each with or without a last "s" for TLS.
KINDS = {
    "mailto": "Email",
    "ntfy": "ntfy",
    "tgram": "Telegram",
    "telegram": "Telegram",
    "slack": "Slack",
    "discord": "Discord",
    "signal": "Signal",
    "matrix": "Matrix",
    "mmost": "Mattermost",
    "gchat": "Google Chat",
    "workflow": "Microsoft Teams",
    "pover": "Pushover",
    "pbul": "Pushbullet",
    "gotify": "Gotify",
    "twilio": "Text message",
    "json": "Webhook",
    "form": "Webhook",
    "xml": "Webhook",
}
# Likewise the options. Others read local files (template, pgpkey), or report a failure as a success (optional).
OPTIONS = frozenset().union(
    ("user", "pass", "password", "port", "token", "auth", "mode", "verify", "cto", "rto", "format", "overflow"),
    ("to", "from", "name", "smtp", "cc", "bcc", "reply", "method", "attach-as"),
    ("priority", "tags", "xtags", "click", "sound", "silent", "preview", "topic", "thread", "image", "footer"),
    ("botname", "avatar", "channel", "key", "api-version", "sig", "sp", "sv", "pa"),
)
_EXTRAS = ("+", "-", ":", " ")  # a webhook's own headers, parameters and fields; a query's "+" can read as a space
_EXAMPLES = "Write it like ntfys://ntfy.sh/TOPIC, mailtos://NAME:PASSWORD@gmail.com or jsons://HOST/PATH."

# Both quote URLs, and Apprise's "private" form of one still shows its topic.
for _library in map(logging.getLogger, ("apprise", "urllib3")):
    _library.addHandler(logging.NullHandler())
    _library.propagate = False


class Destination(NamedTuple):
    kind: str
    takes_files: bool


def check_url(url: str, *, only_public: bool = False) -> Destination:
    """Sends nothing. No error quotes the URL."""
    kind, plugin = _open(url)
    if only_public and (server := _server(kind, plugin)) and leads_inside(server):
        raise UserError("That address is on a private network. Use a service on the public internet.")
    return Destination(kind, bool(plugin.attachment_support))


def send(url: str, message: Message, *, only_public: bool = False) -> Failure | None:
    """Apprise's own time limit uses one small pool of threads, which a few dead channels would fill."""
    outcome: list[Failure | None] = [Failure(cause="slow")]

    def work() -> None:
        try:
            with public_only() if only_public else nullcontext(()) as refused:
                failure = _send(url, message)
            outcome.append(Failure(cause="private") if failure and refused else failure)
        except Exception:  # its text could quote the URL
            outcome.append(Failure(cause="unusable"))

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(LONGEST_SECONDS)
    return outcome[-1]


def _send(url: str, message: Message) -> Failure | None:
    from apprise import Apprise, NotifyFormat
    from apprise.attachment.memory import AttachMemory

    _, plugin = _open(url)
    file = message.attachment
    result = Apprise(plugin, asset=plugin.asset).notify(
        message.body,
        message.title,
        body_format=NotifyFormat.TEXT,
        attach=file and AttachMemory(content=file.content, name=file.name, mimetype="application/pdf"),  # type: ignore[no-untyped-call]
    )
    if result:
        return None
    status = re.search(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
    return Failure(cause="refused", status=int(status[1])) if status else Failure(cause="unreachable")


def _server(kind: str, plugin: "NotifyBase") -> str | None:
    """The server that the address names. Elsewhere its host is a token or a topic, which must not be looked up."""
    if kind == "Email":
        return getattr(plugin, "smtp_host", None)
    named = kind in {"Webhook", "Gotify", "Signal", "Mattermost", "Microsoft Teams"}
    return plugin.host if named or (kind == "ntfy" and getattr(plugin, "mode", "") == "private") else None


def _open(url: str) -> tuple[str, "NotifyBase"]:
    from apprise import Apprise, AppriseAsset
    from apprise.plugins import url_to_dict

    if len(url) > LONGEST_URL:
        raise UserError(f"That address is over {LONGEST_URL:,} characters. Check what was pasted.")
    if not url.isprintable() or " " in url:
        raise UserError("That address has a space or a line break in it. Give one address, and write a space as %20.")
    parts = None
    with suppress(Exception):  # as with sending
        parts = url_to_dict(url)  # type: ignore[no-untyped-call]
    if not parts:
        raise UserError(f"That is not an address that messages can be sent to. {_EXAMPLES}")
    if not (kind := KINDS.get(parts["schema"].removesuffix("s"))):
        raise UserError(f"Messages cannot be sent that way. They can go by {', '.join(dict.fromkeys(KINDS.values()))}.")
    if any(name not in OPTIONS and not name.startswith(_EXTRAS) for name in parts.get("qsd", ())):
        raise UserError(f"That address has an option that is not allowed. Allowed: {', '.join(sorted(OPTIONS))}.")
    asset = AppriseAsset(
        app_id="GTA-HDIS",
        app_desc="GTA-HDIS",
        image_url_mask="",
        image_url_logo="",
        image_path_mask=False,
        allow_templates=False,
        service_timeout=0,
    )
    # An email address with nobody valid to send to is accepted by Apprise, and fails only later.
    if not (plugin := Apprise.instantiate(parts, asset=asset)) or (kind == "Email" and not plugin.targets):  # type: ignore[attr-defined]
        raise UserError(f"That {kind} address lacks a part, or has one that cannot be right. {_EXAMPLES}")
    return kind, plugin
