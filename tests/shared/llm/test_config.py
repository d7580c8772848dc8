import pytest

from hdis_shared.base.errors import UserError
from hdis_shared.llm.config import ModelConfig

URL = "http://127.0.0.1:8080/v1"


@pytest.fixture
def configure(monkeypatch):
    def read(**values):
        for name, value in ({"BASE_URL": URL, "MODEL": "m"} | values).items():
            monkeypatch.setenv(f"HDIS_LLM_{name}", value)
        return ModelConfig.from_env()

    return read


@pytest.mark.parametrize("values", [{"BASE_URL": ""}, {"MODEL": " "}, {"BASE_URL": "", "MODEL": "", "DEADLINE": "x"}])
def test_an_empty_setting_means_off_whatever_openai_variables_say(configure, monkeypatch, values):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    monkeypatch.setenv("OPENAI_API_KEY", "another")
    assert configure(**values) is None


def test_empty_options_take_their_defaults_and_the_key_is_never_shown(configure):
    config = configure(API_KEY="secret", DEADLINE="", MAX_TOKENS="", TEMPERATURE="")
    assert (config.api_key, config.deadline, config.max_tokens, config.temperature) == ("secret", 30, 200, 0)
    assert "secret" not in repr(config)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BASE_URL", "127.0.0.1:8080"),
        ("BASE_URL", "http://127.0.0.1:port"),
        ("BASE_URL", "http://me:secret@127.0.0.1"),
        ("API_KEY", "secret\u2026"),
        ("DEADLINE", "60"),
        ("DEADLINE", "nan"),
        ("MAX_TOKENS", "0"),
        ("TEMPERATURE", "0.7"),
        ("REASONING_EFFORT", "lots"),
    ],
)
def test_a_bad_setting_is_named(configure, name, value):
    with pytest.raises(UserError, match=f"HDIS_LLM_{name}") as error:
        configure(**{name: value})
    assert "secret" not in str(error.value)
