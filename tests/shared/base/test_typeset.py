from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from pydantic import BaseModel

from hdis_shared.base import typeset as typesetting
from hdis_shared.base.typeset import NO_FONT, typeset


class Label(BaseModel):
    name: str


@pytest.fixture
def printed(tmp_path):
    template = tmp_path / "label.typ"
    template.write_text("For #json(bytes(sys.inputs.data)).name, today.")

    def run(name):
        [page] = pypdfium2.PdfDocument(typeset(template, Label(name=name)))
        return page.get_textpage().get_text_bounded()

    return run


@pytest.fixture
def no_system_fonts(monkeypatch):
    built_in = typesetting._compiler(system_fonts=False)
    monkeypatch.setattr(typesetting, "_compiler", lambda system_fonts: built_in)
    typesetting._without_boxes.cache_clear()
    yield
    typesetting._without_boxes.cache_clear()


def test_text_is_never_markup(printed):
    name = '#read("x") *a* $b$ \\ "'
    assert printed(name) == f"For {name}, today."


@pytest.mark.parametrize("name", ["王小明", "陳大文", "김민준", "ਹਰਮਨ", "கமல", "कमल", "Nguyễn", "Олена"])
def test_a_name_in_any_common_script_is_drawn(printed, name):
    """Needs fonts-noto-core and fonts-wqy-microhei."""
    assert name in printed(name)


def test_letters_that_no_font_has_are_named_once_and_never_boxes(printed, no_system_fonts, caplog):
    assert printed("ਹਰਮਨ ਕਮਲ and Sam") == f"For {NO_FONT} and Sam, today."
    assert "Install fonts-noto-core" in caplog.text
    assert "ਹਰਮਨ" not in caplog.text


def test_an_emoji_that_no_font_has_is_left_out(printed, no_system_fonts):
    assert printed("Sam\U0001f3e1\ufe0f") == "For Sam, today."


def test_threads_each_get_their_own_document(printed, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda n: typeset(tmp_path / "label.typ", Label(name=f"buyer {n}")), range(12)))
    texts = [pypdfium2.PdfDocument(data)[0].get_textpage().get_text_bounded() for data in made]
    assert texts == [f"For buyer {n}, today." for n in range(12)]
