"""Opening the page in the browser of the person who started it."""

import os
import sys
import threading
import webbrowser


def has_display() -> bool:
    """Without one, Python would start a text browser in the terminal, or a window that nobody sees."""
    if sys.platform in {"win32", "darwin"}:
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def show(url: str, wanted: bool | None) -> None:
    """With no wish either way, only for someone at a terminal: not for a container, a script or a test."""
    if (sys.stdout.isatty() if wanted is None else wanted) and has_display():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # some browsers never return
