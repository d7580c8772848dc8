"""Keeps a set of processes running, and stops them together."""

import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hdis_shared.base.errors import UserError

STOP_SECONDS = 25  # longer than a service's drain
LONGEST_PAUSE = 30
_USER_MISTAKE = 2


@dataclass
class _Child:
    name: str
    command: Sequence[str]
    process: "subprocess.Popen[bytes] | None" = None
    started: float = 0.0
    start_at: float = 0.0
    pause: float = 0.5


def supervise(commands: Mapping[str, Sequence[str]], env: Mapping[str, str]) -> None:
    """Restarts whatever dies, until a signal arrives. The first command is stopped last."""
    stop = threading.Event()
    for kind in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(kind, lambda *_: stop.set())
    children = [_Child(name, command) for name, command in commands.items()]
    try:
        while not stop.is_set():
            for child in children:
                _tend(child, env)
            time.sleep(0.2)
    finally:
        _stop(children[1:])
        _stop(children[:1])


def _tend(child: _Child, env: Mapping[str, str]) -> None:
    now = time.monotonic()
    if child.process is None:
        if now >= child.start_at:
            child.process, child.started = subprocess.Popen(child.command, env=env, stdout=sys.stderr), now
    elif (status := child.process.poll()) is not None:
        if status == _USER_MISTAKE:
            raise UserError(f"{child.name} could not run, for the reason above. Everything has been stopped.")
        child.pause = 1 if now - child.started > LONGEST_PAUSE else min(2 * child.pause, LONGEST_PAUSE)
        child.process, child.start_at = None, now + child.pause
        print(f"{child.name} ended with status {status}; restarting in {child.pause:g} s", file=sys.stderr)


def _stop(children: Sequence[_Child]) -> None:
    running = [child.process for child in children if child.process]
    for process in running:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in running:
        try:
            process.wait(max(0.1, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
