"""Ending a task that does not want to end."""

import asyncio
from typing import Any


async def end(tasks: set[asyncio.Task[Any]]) -> None:
    """Cancels until it takes. On Python 3.11, a NATS request swallows a cancellation that comes with its reply."""
    while tasks:
        for task in tasks:
            task.cancel()
        _, tasks = await asyncio.wait(tasks, timeout=0.1)
