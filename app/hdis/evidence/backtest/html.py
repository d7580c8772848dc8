"""The backtest as one page that needs no other file, no script and no network."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from hdis.evidence.backtest import findings, tables
from hdis.evidence.backtest.figures import figures
from hdis.evidence.backtest.model import Backtest
from hdis_shared.wording import notices


def render_html(backtests: Sequence[Backtest]) -> str:
    pages = Environment(
        loader=PackageLoader("hdis.evidence.backtest"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("report.html").render(
        backtests=backtests, figures=figures, tables=tables, findings=findings, notices=notices
    )
