import pytest

from hdis_shared.base.errors import UserError
from hdis_shared.base.toml_file import parse_toml
from hdis_shared.buyers.files import load_buyers

TOO_MUCH = {
    "digits": ("price = " + "9" * 5000, "1,000 characters"),
    "brackets": ("price = " + "[" * 50_000, "1,000 characters"),
    "brackets on many lines": ("price = " + ("[" * 900 + "\n") * 50, "nested too deeply"),
    "dots": ("a." * 30_000 + "a = 1", "1,000 characters"),
    "lines": ("a = b\n" * 5000, "1,000 lines"),
    "bytes": ("#" * 300_000, "200 kB"),
}


@pytest.mark.parametrize("case", TOO_MUCH)
def test_too_much_is_refused_with_the_limit(case):
    text, limit = TOO_MUCH[case]
    with pytest.raises(UserError, match=limit):
        parse_toml(text.encode(), "the file")


def test_each_stops_only_its_own_buyer(tmp_path):
    for name, (text, _) in TOO_MUCH.items():
        (tmp_path / f"{name}.toml").write_text(text)
    (tmp_path / "sound.toml").write_text("price = 600000")
    good, bad = load_buyers(tmp_path)
    assert ([buyer.id for buyer in good], set(bad)) == (["sound"], set(TOO_MUCH))
