"""The report, as text and as JSON."""

import json
from collections.abc import Iterator

from hdis.features.doctor.report import AREAS, SAFE, STATES, Report
from hdis.terminal.layout import paragraph
from hdis_shared.base.text import printable


def verdict(report: Report) -> str:
    problems = sum(check.state == "problem" for check in report.checks)
    if problems:
        return "There is 1 problem." if problems == 1 else f"There are {problems} problems."
    return "Nothing is broken, but something needs a look." if report.to_do else "No problem was found."


def as_text(report: Report) -> str:
    return "\n".join(_lines(report))


def as_json(report: Report) -> str:
    checks = [
        {"area": area, "name": name, "state": state, "found": found, "do": remedy and remedy.in_terminal}
        for area, name, state, found, remedy in report.checks
    ]
    unreadable = [
        {"source": source, "item": item, "at": at.isoformat(timespec="seconds"), "shape": shape.model_dump()}
        for source, item, at, shape in report.layouts
    ]
    made = report.made.isoformat(timespec="seconds")
    whole = {"ok": report.ok, "made": made, "checks": checks, "unreadable": unreadable, "versions": report.versions}
    return json.dumps(whole, indent=2)


def _lines(report: Report) -> Iterator[str]:
    yield f"GTA-HDIS check-up, {report.made:%Y-%m-%d %H:%M} in Toronto."
    yield SAFE
    yield ""
    yield paragraph(", ".join(f"{name} {version}" for name, version in report.versions.items()))
    for source, item, at, shape in report.layouts:
        yield ""
        yield f"Unreadable on {at:%Y-%m-%d}: {printable(item)} ({source}), {shape.kind}, {shape.size:,} bytes"
        yield paragraph(f"Expected: {shape.expected}", "  ")
        yield from (f"  {line}" for line in shape.lines)
    for area, title in AREAS.items():
        checks = [check for check in report.checks if check.area == area]
        yield from ("", title) if checks else ()
        for check in checks:
            yield paragraph(f"{check.name}: {check.found}", f"  {STATES[check.state]:<13}")
            if check.remedy:
                yield paragraph(check.remedy.in_terminal, " " * 15)
    yield ""
    yield verdict(report)
