"""The evidence as one page."""

from hdis.features.record.markets import figures, findings, tables
from hdis.features.record.markets.model import Evidence
from hdis.features.record.report import render


def render_html(evidence: Evidence) -> str:
    return render(
        "evidence.html", sample=evidence.sample, evidence=evidence, figures=figures, tables=tables, findings=findings
    )
