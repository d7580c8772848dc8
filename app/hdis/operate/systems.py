"""What needs more of the operating system than Windows has."""

import os

from hdis_shared.base.errors import UserError


def refuse_on_windows(command: str) -> None:
    """The services are started and stopped with signals and inherited locks."""
    if os.name == "nt":
        raise UserError(
            f"`hdis {command}` does not run on Windows. Use `hdis web`, which does the services' work by itself. "
            "To run them apart, use Docker Compose or WSL."
        )
