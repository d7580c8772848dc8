"""The backtest as one page that needs no other file, no script and no network."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from hdis.backtest import tables, wording
from hdis.backtest.figures import figures
from hdis.backtest.model import Backtest
from hdis_shared.wording import notices


def render_html(backtests: Sequence[Backtest]) -> str:
    pages = Environment(
        loader=PackageLoader("hdis.backtest", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template("report.html").render(
        backtests=backtests, figures=figures, tables=tables, wording=wording, notices=notices
    )
