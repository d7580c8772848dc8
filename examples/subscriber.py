"""Print each change of decision once, even across restarts: python examples/subscriber.py [NATS_URL]"""

import asyncio
import json
import sqlite3
import sys

import nats


async def main(url: str) -> None:
    seen = sqlite3.connect("seen.sqlite")
    seen.execute("CREATE TABLE IF NOT EXISTS seen (id TEXT PRIMARY KEY)")
    connection = await nats.connect(url, max_reconnect_attempts=-1)
    # The server remembers how far a durable consumer has got. One at a time keeps the order.
    changes = await connection.jetstream().pull_subscribe("decision.changed", durable="example", stream="HDIS_PUBLIC")
    while True:
        try:
            [message] = await changes.fetch(1)
        except (TimeoutError, nats.errors.Error):
            await asyncio.sleep(0.5)
            continue
        change = json.loads(message.data)
        with seen:  # delivery is at least once, so drop repeats by id
            if seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", (change["id"],)).rowcount:
                label = "[synthetic] " if change["sample"] else ""
                print(f"{label}{change['buyer']}: {change['previous']} -> {change['action']}", flush=True)
        await message.ack()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else "nats://127.0.0.1:4222"))
