"""Stops a supervisor's processes if it dies without doing so itself.

Each line of input lists the processes now running, and the input ends when the supervisor does.
"""

import os
import signal
import sys
from collections import deque
from contextlib import suppress

if __name__ == "__main__":
    for pid in "".join(deque(sys.stdin, maxlen=1)).split():
        with suppress(ProcessLookupError):
            os.kill(int(pid), signal.SIGTERM)
