"""Reading a TOML file that a person typed."""

import tomllib
from pathlib import Path
from typing import Any

from hdis_shared.errors import UserError
from hdis_shared.text import decode


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}. Write one `key = value` a line.") from error
