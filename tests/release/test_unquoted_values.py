"""The first two releases read a profile that was not quite TOML."""

import json

from tests.release import surface

TYPED = "segment = condo  # for now\r\nprice: $650,000\r\nname = \u201cUnit #4\u201d\r\nincome = 190000\r\n".encode()


def test_such_a_profile_is_rewritten_once_and_the_original_is_kept(hdis, home):
    profile = surface.open_home(home) / "buyers/second.toml"
    profile.write_bytes(TYPED)
    read = json.loads(hdis("decide", "--buyer", "second", "--json").out)["buyer"]["profile"]
    assert [read[key] for key in ("segment", "price", "name", "income")] == ["condo", 650_000, "Unit #4", 190_000]
    assert "# for now" in profile.read_text() and (home / "before-upgrade/buyers/second.toml").read_bytes() == TYPED

    profile.write_bytes(TYPED)
    refused = hdis("decide", "--buyer", "second")
    assert refused.code == 2 and "segment = condo" in refused.err
