"""The memo as one HTML file that asks for nothing else."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from hdis_services.memo.content import Memo


def to_html(memo: Memo) -> str:
    return _template().render(memo=memo)


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    return environment.from_string(files(__package__).joinpath("memo.html").read_text(encoding="utf-8"))
