"""What a check-up finds. A check words its own finding, and never repeats a name, an amount, a path or an address."""

from datetime import datetime
from typing import Literal, NamedTuple

from hdis_shared.base.errors import Remedy
from hdis_shared.data.imports import Shape

CheckArea = Literal["install", "home", "clock", "feeds"]
CheckState = Literal["ok", "skipped", "warning", "problem"]
AREAS: dict[CheckArea, str] = {
    "install": "The program",
    "home": "Your data",
    "clock": "The clock",
    "feeds": "Publishers",
}
STATES: dict[CheckState, str] = {"ok": "Fine", "skipped": "Not checked", "warning": "Look", "problem": "Problem"}
SAFE = "It holds no names, amounts, folders or addresses, so it is safe to share."


def anywhere(cure: str) -> Remedy:
    return Remedy(cure, cure)


class Check(NamedTuple):
    area: CheckArea
    name: str
    state: CheckState
    found: str
    remedy: Remedy | None = None


class Layout(NamedTuple):
    """A file that could not be read, for whoever mends its reader."""

    source: str
    item: str
    at: datetime
    shape: Shape


class Report(NamedTuple):
    made: datetime
    versions: dict[str, str]
    checks: list[Check]
    layouts: list[Layout]

    @property
    def ok(self) -> bool:
        return not any(check.state == "problem" for check in self.checks)

    @property
    def to_do(self) -> list[Check]:
        return [check for state in ("problem", "warning") for check in self.checks if check.state == state]
