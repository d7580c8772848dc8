"""An audit as the terminal shows it."""

from hdis.features.record.audit import Audit
from hdis.features.record.differences import describe
from hdis.terminal.layout import paragraph
from hdis_shared.base.formats import counted
from hdis_shared.data.series import AREA_LABELS, SEGMENT_LABELS
from hdis_shared.wording.notices import SYNTHETIC

LEAKS_SHOWN = 3


def as_text(audit: Audit) -> str:
    place = f"{SEGMENT_LABELS[audit.segment]} in {AREA_LABELS[audit.area]}"
    span = f"{counted(len(audit.days), 'day')} from {audit.days[0]} to {audit.days[-1]}"
    lines = ([SYNTHETIC] if audit.sample else []) + [
        f"{'PASSED' if audit.passed else 'FAILED'}: {place}, policy {audit.policy_hash}",
        paragraph(
            f"On each of {span}, every value released later was scaled by its own random factor, then deleted "
            f"({audit.values_spoiled:,} values in all; seed {audit.seed}).",
            "  - ",
        ),
    ]
    if audit.revised_days:
        revised = f"On {audit.revised_days} of them the prices were revised ones. That vintage was kept up to the month"
        lines.append(paragraph(f"{revised}, and spoiled after it.", "  - "))
    if audit.passed:
        return "\n".join([*lines, "  - No signal, score or action changed."])
    leaking = counted(len({leak.day for leak in audit.leaks}), "day")
    lines.append(f"  - Results changed on {leaking}: they read the future, so do not trust the backtest.")
    for leak in audit.leaks[:LEAKS_SHOWN]:
        lines += ["", f"{leak.day}, later values {leak.method}"]
        lines += [paragraph(line, "  - ") for line in describe(leak.differences)]
    return "\n".join(lines)
