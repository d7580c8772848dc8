"""The filters and names that every template can use."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from types import ModuleType, SimpleNamespace

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from hdis import features
from hdis.web import plain
from hdis.web.posted import MOST_BYTES
from hdis_shared import wording
from hdis_shared.base import formats
from hdis_shared.base.errors import UserError
from hdis_shared.base.money import dollars_up
from hdis_shared.base.text import printable
from hdis_shared.charts import Chart, MarkGrid
from hdis_shared.data import series
from hdis_shared.stores.feeds import PUBLISHERS
from hdis_shared.wording import conditions, labels, notices


def _drawn(chart: Chart | MarkGrid, width: int, height: int) -> Markup:
    """The chart kit escapes its own text."""
    sized = replace(chart, width=width, height=height) if isinstance(chart, Chart) else replace(chart, width=width)
    return Markup(sized.svg())


@pass_context
def _message(context: Context, message: str | UserError) -> Markup:
    visit = context.get("visit")
    return for_page(visit.told(message), visit.link, visit.request.url.path) if visit else for_page(message, str)


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(features.folders("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: "\n".join(map(printable, value.split("\n"))) if type(value) is str else value,
    )
    filters: dict[str, Callable[..., str]] = {
        "drawn": _drawn,
        "message": _message,
        "dollars": formats.dollars,
        "dollars_up": dollars_up,
        "percent": formats.percent,
        "month": formats.month_name,
        "day": formats.day_name,
        "sentence": formats.capital,
        "score": "{:z.2f}".format,
        "signed": "{:+z.2f}".format,
        "share": "{:.0%}".format,
    }
    names = [module.name for module in pkgutil.iter_modules(wording.__path__)]
    words = SimpleNamespace(**{name: importlib.import_module(f"{wording.__name__}.{name}") for name in names})
    environment.filters.update(filters)
    environment.globals.update(words=words, formats=formats, labels=labels, conditions=conditions, notices=notices)
    environment.globals.update(plain=plain, series=series, PUBLISHERS=PUBLISHERS, MOST_BYTES=MOST_BYTES)
    return environment


TEMPLATES = _environment()


def add_words(modules: Mapping[str, ModuleType]) -> None:
    vars(TEMPLATES.globals["words"]).update(modules)


def for_page(message: str | UserError, link: Callable[[str], str], here: str = "") -> Markup:
    """Words between backticks are set as code. An error's remedy links to the page that does the job."""
    text, remedy = (message.cause, message.remedy) if isinstance(message, UserError) else (message, None)
    parts = re.split(r"`([^`]+)`", printable(text))
    said = Markup().join(Markup("<code>{}</code>").format(part) if n % 2 else part for n, part in enumerate(parts))
    if not (remedy and remedy.on_page) or (remedy.path and remedy.path == here):
        return said
    cure = Markup('<a href="{}">{}</a>').format(link(remedy.path), remedy.on_page) if remedy.path else remedy.on_page
    return Markup("{} {}").format(said, cure)
