"""The evidence as the terminal shows it."""

from hdis.features.record.markets import findings, tables
from hdis.features.record.markets.model import Evidence
from hdis.features.record.report import bullets, laid_out
from hdis_shared.wording.notices import SYNTHETIC


def as_text(evidence: Evidence, *, full: bool = False) -> str:
    shown = [*tables.results(evidence), *([tables.by_market(evidence)] if full else [])]
    lines = [
        *([SYNTHETIC] if evidence.sample else []),
        f"The turn in {findings.title(evidence)}",
        *bullets([*findings.headlines(evidence), *findings.risk_headlines(evidence)]),
        *laid_out(shown),
        "",
        "Read this evidence with care",
        *bullets(findings.caveats(evidence)),
    ]
    return "\n".join(lines if full else [*lines, "", "--full adds each market. --html FILE draws it."])
