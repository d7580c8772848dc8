import io
import re
import shlex
from pathlib import Path

import pytest

from hdis_shared.buyers.files import load_buyer
from hdis_shared.buyers.keys import KEYS
from hdis_shared.mortgage.quote_parsing import QUOTE_FIELDS

BUYER, QUOTES = ((Path(__file__).parents[4] / "docs" / name).read_text("utf-8") for name in ("buyer.md", "quotes.md"))


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL))


@pytest.mark.parametrize("line", blocks(BUYER + QUOTES, "sh").splitlines())
def test_every_command_runs_and_gives_the_amounts_in_its_comment(hdis, monkeypatch, tmp_path, line):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 20))
    monkeypatch.chdir(tmp_path)
    Path("quotes.toml").write_text(blocks(QUOTES, "toml"))
    result = hdis(*shlex.split(line, comments=True)[1:])
    assert result.code == 0, result.err
    assert all(amount in result.out for amount in re.findall(r"\$[\d,.]+", line))


def test_the_example_loads_and_every_key_has_a_row(tmp_path):
    (tmp_path / "example.toml").write_text(blocks(BUYER, "toml"))
    assert load_buyer(tmp_path / "example.toml").profile.price == 620_000
    assert [key for key in KEYS if f"`{key}`" not in BUYER] == []
    assert [key for key in QUOTE_FIELDS if f"| `{key}` |" not in QUOTES] == []
