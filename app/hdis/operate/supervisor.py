"""Keeps a set of processes running, and stops them together."""

import fcntl
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from hdis.operate.home_files import UP_LOCK
from hdis_shared.base.errors import UserError

STOP_SECONDS = 25  # longer than a service's drain
LONGEST_PAUSE = 30
_USER_MISTAKE = 2


class Repair(NamedTuple):
    """For damage that a process would live on with. It is stopped, the repair is made, and it starts again."""

    needed: Callable[[], bool]
    make: Callable[[], None]


@dataclass
class _Child:
    name: str
    command: Sequence[str]
    process: "subprocess.Popen[bytes] | None" = None
    started: float = 0.0
    start_at: float = 0.0
    pause: float = 0.5


@contextmanager
def sole_supervisor(home: Path) -> Iterator[int]:
    """Yields an open lock for every child to inherit, so that it is held until the last of them has ended."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / UP_LOCK, timeout=0), (home / "children.lock").open("a") as inherited:
            _outlast(inherited.fileno(), home)
            yield inherited.fileno()
    except Timeout:
        raise UserError(f"`hdis up` is already running on {home}. Use that one, or stop it first.") from None
    except OSError as error:
        raise UserError(f"Cannot use {home}: {error.strerror}. Set HDIS_HOME to a folder you own.") from error


def _outlast(lock: int, home: Path) -> None:
    for _ in range(STOP_SECONDS * 5):
        with suppress(BlockingIOError):
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.2)
    raise UserError(
        f"Processes of an earlier `hdis up` still run on {home}. Stop them: `lsof {home / 'children.lock'}` lists them."
    )


def supervise(
    commands: Mapping[str, Sequence[str]], env: Mapping[str, str], lock: int, repairs: Mapping[str, Repair]
) -> None:
    """Restarts whatever dies or needs its repair, until a signal arrives. The first command is stopped last."""
    stop = threading.Event()
    for kind in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(kind, lambda *_: stop.set())
    children = [_Child(name, command) for name, command in commands.items()]
    with _watched(children) as report:
        try:
            while not stop.is_set():
                for child in children:
                    if (repair := repairs.get(child.name)) and repair.needed():
                        _stop([child])
                        repair.make()
                    _tend(child, env, lock)
                    report()
                time.sleep(0.2)
        finally:
            _stop(children[1:])
            _stop(children[:1])
            report()


@contextmanager
def _watched(children: Sequence[_Child]) -> Iterator[Callable[[], None]]:
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("watchdog.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True) as watchdog:
        told = b""

        def report() -> None:
            nonlocal told
            running = (child.process for child in children if child.process and child.process.returncode is None)
            line = b" ".join(b"%d" % process.pid for process in running) + b"\n"
            if line != told and watchdog.stdin:
                with suppress(BrokenPipeError):
                    watchdog.stdin.write(told := line)

        yield report


def _tend(child: _Child, env: Mapping[str, str], lock: int) -> None:
    now = time.monotonic()
    if child.process is None:
        if now >= child.start_at:
            child.process = subprocess.Popen(child.command, env=env, stdout=sys.stderr, pass_fds=[lock])
            child.started = now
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
