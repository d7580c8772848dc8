"""How an event that came more than once has fared.

The server's count of deliveries will not do, since it rises with every outage too. The tally is kept on the bus, so
that restarts and replicas share it.
"""

import secrets

from nats.aio.msg import Msg
from nats.js.errors import KeyNotFoundError

from hdis_shared.base.frozen import Frozen
from hdis_shared.bus.client import Bus
from hdis_shared.bus.topology import TALLIES

THIS_PROCESS = secrets.token_hex(4)


class Tally(Frozen):
    errors: int = 0  # that the handler raised, and that were not the bus's
    processes: frozenset[str] = frozenset()  # that took it up again


async def count(bus: Bus, message: Msg, *, errors: int = 0) -> Tally:
    """Adds this process, and any errors."""
    stored = message.metadata
    # The time tells a stream from one of the same name that was wiped.
    key = f"{bus.service}.{stored.stream}.{stored.sequence.stream}.{stored.timestamp:%Y%m%d%H%M%S%f}"
    bucket = await bus.js.key_value(TALLIES)
    try:
        before = Tally.model_validate_json((await bucket.get(key)).value or b"")
    except KeyNotFoundError:
        before = Tally()
    after = Tally(errors=before.errors + errors, processes=before.processes | {THIS_PROCESS})
    if after != before:
        await bucket.put(key, after.model_dump_json().encode())
    return after
