import io
import re
import shlex
from pathlib import Path

import pytest

from hdis_shared.buyers.files import load_buyer
from hdis_shared.buyers.profile import Profile

PAGE = (Path(__file__).parents[2] / "docs" / "buyer.md").read_text("utf-8")


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL))


@pytest.mark.parametrize("line", blocks("sh").splitlines())
def test_every_command_runs(hdis, monkeypatch, line):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 20))
    result = hdis(*shlex.split(line, comments=True)[1:])
    assert result.code == 0, result.err


def test_the_example_loads_and_every_key_has_a_row(tmp_path):
    (tmp_path / "example.toml").write_text(blocks("toml"))
    assert load_buyer(tmp_path / "example.toml").profile.price == 620_000
    assert [key for key in Profile.model_fields if f"| `{key}` |" not in PAGE] == []
