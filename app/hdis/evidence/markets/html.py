"""The evidence as one page."""

from hdis.evidence.markets import figures, findings, tables
from hdis.evidence.markets.model import Evidence
from hdis.evidence.report import render


def render_html(evidence: Evidence) -> str:
    return render(
        "evidence.html", sample=evidence.sample, evidence=evidence, figures=figures, tables=tables, findings=findings
    )
