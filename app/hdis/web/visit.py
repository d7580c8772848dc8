"""One request: who it is about, and the frame that every page shares."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Query, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hdis.home import FAULTS, Home
from hdis.web import plain
from hdis.web.form import Question
from hdis.web.results import Results
from hdis_shared.base.errors import UserError
from hdis_shared.base.text import printable
from hdis_shared.buyers.profile import Buyer
from hdis_shared.charts import Chart
from hdis_shared.data import series
from hdis_shared.model.data import Data
from hdis_shared.stores.feeds import PUBLISHERS
from hdis_shared.wording import conditions, formats, labels, notices
from hdis_shared.wording.formats import capital, day_name, dollars, month_name, percent
from hdis_shared.wording.notices import data_warnings, stale_warning

_WORDING = {"formats": formats, "labels": labels, "conditions": conditions, "notices": notices}
PAGES = {
    "/": "Dashboard",
    "/why": "Why",
    "/regret": "Regret",
    "/whatif": "What if",
    "/memos": "Memos",
    "/backtest": "Backtest",
    "/data": "Data",
}


def _drawn(chart: Chart, width: int, height: int) -> Markup:
    """The chart kit escapes its own text."""
    return Markup(replace(chart, width=width, height=height).svg())


def _with_code(message: str) -> Markup:
    """Messages name commands in backticks."""
    parts = re.split(r"`([^`]+)`", printable(message))
    return Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("hdis.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    filters: dict[str, Callable[..., str]] = {
        "drawn": _drawn,
        "with_code": _with_code,
        "dollars": dollars,
        "percent": percent,
        "month": month_name,
        "day": day_name,
        "sentence": capital,
        "score": "{:z.2f}".format,
        "signed": "{:+z.2f}".format,
        "axis_label": lambda axis: Question.model_fields[axis].title or axis,
        "share": "{:.0%}".format,
    }
    environment.filters.update(filters)
    environment.globals.update(**_WORDING, plain=plain, series=series, PAGES=PAGES, PUBLISHERS=PUBLISHERS)
    return environment


TEMPLATES = _environment()


class Visit:
    def __init__(
        self,
        request: Request,
        buyer: Annotated[str | None, Query(description="A profile's file name. Left out: the first.")] = None,
    ) -> None:
        self.results: Results = request.app.state.results
        self.home: Home = self.results.home
        self.request = request
        self.asked_for = buyer
        # Read before anything else: a change made while the page is built must still look new to it.
        self.version = self.home.version()

    @cached_property
    def buyer(self) -> Buyer:
        return self.home.buyer(self.buyer_id)

    @cached_property
    def buyer_id(self) -> str:
        """Known even when the profile is faulty."""
        return self.home.buyer_id(self.asked_for or self.home.buyer_ids()[0])

    def link(self, path: str, **query: str | None) -> str:
        """An address on this site, for the same buyer unless another is named."""
        kept = self.asked_for if self.asked_for in self.buyer_ids else None
        pairs = {name: value for name, value in ({"buyer": kept} | query).items() if value}
        return f"{path}?{urlencode(pairs)}" if pairs else path

    @cached_property
    def buyer_ids(self) -> list[str]:
        with suppress(UserError):
            return self.home.buyer_ids()
        return []

    def buyer_or_default(self) -> Buyer:
        """For what is worth showing even when the profile is faulty."""
        buyer_id = self.buyer_id
        with suppress(UserError):
            return self.buyer
        return Buyer(id=buyer_id)

    def render(self, template: str, code: int = 200, /, **context: object) -> HTMLResponse:
        data = self._data(None)
        frame = {"visit": self, "sample": self.home.settings.sample, "stale": data and stale_warning(data)}
        return HTMLResponse(TEMPLATES.get_template(f"{template}.html").render(frame | context), code)

    def data_warnings(self, segment: series.Segment | None) -> list[str]:
        data = self._data(segment)
        return data_warnings(data) if data else []

    def _data(self, segment: series.Segment | None) -> Data | None:
        with suppress(*FAULTS):
            return self.results.market(self.buyer, segment).data
        return None


Visitor = Annotated[Visit, Depends()]
