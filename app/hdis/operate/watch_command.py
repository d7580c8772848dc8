"""hdis watch"""

import argparse
from typing import TYPE_CHECKING

from hdis.terminal.flags import Commands, add_command, add_nats

if TYPE_CHECKING:
    from hdis_shared.events import DecisionChanged

_STARTUP_SECONDS = 30


def register(commands: Commands) -> None:
    parser = add_command(commands, "watch", "print each change of decision: the past ones, then as they come", run)
    add_nats(parser)
    parser.add_argument("--new", action="store_true", help="leave out the past ones")
    parser.add_argument("--count", type=int, metavar="N", help="stop after this many")
    parser.add_argument("--json", action="store_true", help="print each event as one line of JSON")


def run(args: argparse.Namespace) -> None:
    import asyncio

    asyncio.run(_watch(args))


async def _watch(args: argparse.Namespace) -> None:
    import asyncio
    import sys

    from nats.js.api import DeliverPolicy
    from nats.js.errors import NotFoundError
    from pydantic import ValidationError

    from hdis.operate.connection import connected
    from hdis_shared.bus.topology import PUBLIC_STREAM
    from hdis_shared.events import DecisionChanged

    async with connected(args.nats, public=True) as bus:
        start = DeliverPolicy.NEW if args.new else DeliverPolicy.ALL
        for seconds_left in reversed(range(_STARTUP_SECONDS)):  # it is often started beside `hdis up`
            try:
                changes = await bus.js.subscribe(
                    DecisionChanged.subject, stream=PUBLIC_STREAM, ordered_consumer=True, deliver_policy=start
                )
                break
            except NotFoundError:
                if not seconds_left:
                    raise
                await asyncio.sleep(1)
        print(f"Watching {bus.settings.address}. Ctrl-C stops.", file=sys.stderr, flush=True)
        seen: set[str] = set()
        while args.count is None or len(seen) < args.count:
            message = await changes.next_msg(timeout=None)
            try:
                change = DecisionChanged.model_validate_json(message.data)
            except ValidationError:
                print("Skipped a message that is not a decision.", file=sys.stderr)
                continue
            if change.id not in seen:
                seen.add(change.id)
                print(change.model_dump_json() if args.json else _line(change), flush=True)


def _line(change: "DecisionChanged") -> str:
    from hdis_shared.base.text import printable

    return printable(
        f"{'[synthetic] ' if change.sample else ''}{change.as_of} {change.buyer} #{change.sequence}: "
        f"{change.previous or 'first decision'} -> {change.action} (row {change.row}). {' '.join(change.reasons)}"
    )
