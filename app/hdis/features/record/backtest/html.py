"""The backtest as one page."""

from collections.abc import Sequence

from hdis.features.record.backtest import findings, tables
from hdis.features.record.backtest.figures import figures
from hdis.features.record.backtest.model import Backtest
from hdis.features.record.report import render


def render_html(backtests: Sequence[Backtest]) -> str:
    sample = any(test.sample for test in backtests)
    return render(
        "backtest.html", sample=sample, backtests=backtests, figures=figures, tables=tables, findings=findings
    )
