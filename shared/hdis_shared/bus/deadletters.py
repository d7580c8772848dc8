"""Events that could not be handled: kept whole, with the reason, until replayed or dropped."""

from typing import NamedTuple
from urllib.parse import quote, unquote

from nats.aio.msg import Msg
from nats.js.errors import NotFoundError

from hdis_shared.bus.client import Bus
from hdis_shared.bus.topology import DEAD_STREAM, dead_subject, stream_of


class DeadLetter(NamedTuple):
    number: int
    service: str
    subject: str
    reason: str
    correlation_id: str
    origin: str  # names the delivery that failed
    body: bytes


async def bury(bus: Bus, message: Msg, reason: str, correlation_id: str) -> None:
    stored = message.metadata
    headers = {
        "Nats-Msg-Id": f"{bus.service}:{stored.sequence.stream}:{stored.timestamp.isoformat()}",
        "Hdis-Subject": message.subject,
        "Hdis-Reason": quote(reason[:1000]),
    }
    await bus.send(dead_subject(bus.service), DEAD_STREAM, message.data, headers, correlation_id)


async def count(bus: Bus) -> int:
    subject = dead_subject(bus.service)
    state = (await bus.js.stream_info(DEAD_STREAM, subjects_filter=subject)).state
    return (state.subjects or {}).get(subject, 0)


async def read_all(bus: Bus) -> list[DeadLetter]:
    state = (await bus.js.stream_info(DEAD_STREAM)).state
    letters = []
    for number in range(state.first_seq, state.last_seq + 1) if state.messages else ():
        try:
            stored = await bus.js.get_msg(DEAD_STREAM, number)
        except NotFoundError:
            continue
        headers = stored.headers or {}
        letters.append(
            DeadLetter(
                number,
                service=(stored.subject or "").rpartition(".")[2],
                subject=headers.get("Hdis-Subject", ""),
                reason=unquote(headers.get("Hdis-Reason", "")),
                correlation_id=headers.get("correlation_id", ""),
                origin=headers.get("Nats-Msg-Id", ""),
                body=stored.data or b"",
            )
        )
    return letters


async def replay(bus: Bus, letter: DeadLetter) -> None:
    """Under a new id, or the stream would drop it as a repeat of the original."""
    headers = {"Nats-Msg-Id": f"replay:{letter.origin}"}
    await bus.send(letter.subject, stream_of(letter.subject), letter.body, headers, letter.correlation_id)
    await drop(bus, letter)


async def drop(bus: Bus, letter: DeadLetter) -> None:
    await bus.js.delete_msg(DEAD_STREAM, letter.number)
