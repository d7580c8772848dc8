import io
import math
from datetime import date, timedelta
from importlib.resources import files
from itertools import pairwise
from xml.etree import ElementTree

import pypdfium2
import pytest
import typst
from hypothesis import given
from hypothesis import strategies as st

from hdis_shared.charts import (
    Band,
    Bars,
    Chart,
    Line,
    Mark,
    Markers,
    MarkGrid,
    Note,
    Spell,
    Threshold,
    per_cent,
    svg,
    thousands,
)
from hdis_shared.charts.scales import nice_ticks
from hdis_shared.charts.svg import PALE_GREEN

MONTHS = ["2024-01", "2024-02", "2024-03", "2024-04", "2024-05"]
AWKWARD = '</text><script>alert(1)</script> & #read("x") \x00\ud800\uffff'


def draw(*series, periods=MONTHS, **options):
    return ElementTree.fromstring(Chart("Title", "Description", periods, series, **options).svg())


def find(root, tag):
    return root.findall(f".//{{*}}{tag}")


def lines(root):
    return [path for path in find(root, "path") if path.get("stroke-linejoin")]


def texts(root):
    return [text.text for text in find(root, "text")]


def everything(text):
    series = [Bars(text, [1] * 5), Bars("b", [2] * 5), Line(text, [1] * 5), Markers(text, [2] * 5, Mark(letter="B"))]
    return [
        Chart(text, text, MONTHS, series, [Threshold(1, text), Band(0, 2, text)], right=40).svg(),
        MarkGrid(text, text, MONTHS, {text: [text, None] * 2 + [text]}, {text: Mark("cross")}, left=80).svg(),
    ]


@pytest.mark.parametrize(
    ("low", "high", "ticks"),
    [
        (0, 1, [0, 0.25, 0.5, 0.75, 1]),
        (-0.012, 0.004, [-0.015, -0.01, -0.005, 0, 0.005]),
        (543e3, 731e3, [500e3, 600e3, 700e3, 800e3]),
        (0, 0, [-1, -0.5, 0, 0.5, 1]),
    ],
)
def test_ticks_are_round(low, high, ticks):
    assert nice_ticks(low, high) == ticks


@given(st.floats(-1e7, 1e7), st.floats(0, 1e7), st.integers(3, 7))
def test_ticks_span_the_data(low, size, most):
    ticks = nice_ticks(low, low + size, most)
    slack = 1e-6 * (ticks[1] - ticks[0])
    assert len(ticks) <= most
    assert ticks[0] - slack <= low <= low + size <= ticks[-1] + slack
    assert all(a < b for a, b in pairwise(ticks))


def test_tick_labels():
    assert [thousands(v) for v in (0, -2500, 650e3, 1.25e6)] == ["$0", "-$2.5k", "$650k", "$1.25M"]
    assert [per_cent(v) for v in (-0.0, 0.003, -0.07)] == ["0%", "0.3%", "-7%"]


@pytest.mark.parametrize("gap", [None, math.nan])
def test_a_gap_breaks_the_line_and_a_lone_value_still_shows(gap):
    root = draw(Line("a", [1, 2, 3, gap, 5]))
    assert [(path.get("d").count("M"), path.get("d").count("L")) for path in lines(root)] == [(2, 2)]
    assert len(find(root, "circle")) == 1


def test_a_skipped_month_keeps_its_place():
    root = draw(Line("a", [1, 1, 1]), periods=["2024-01", "2024-03", "2024-09"])
    first, second, third = (float(dot.get("cx")) for dot in find(root, "circle"))
    assert third - second == pytest.approx(3 * (second - first), abs=0.5)


def test_bars_stack_away_from_zero():
    root = draw(Bars("a", [1]), Bars("b", [-1]), Bars("c", [2]), periods=MONTHS[:1], legend=False)
    bars = [rect for rect in find(root, "rect") if not rect.get("fill")]
    (a_top, a), (b_top, b), (c_top, c) = ((float(bar.get("y")), float(bar.get("height"))) for bar in bars)
    assert (b_top, c_top + c, b, c) == pytest.approx((a_top + a, a_top, a, 2 * a), abs=0.2)


def test_the_axis_reaches_every_guide():
    root = draw(Line("a", [1] * 5), guides=[Threshold(9, "Limit"), Band(-4, 0, "Range")])
    assert {"10", "Limit", "Range"} <= set(texts(root))
    assert all(0 <= float(line.get("y1")) <= 220 for line in find(root, "line"))


def test_series_differ_by_more_than_colour():
    root = draw(*(kind(name, [1] * 5, "#000000") for kind in (Line, Bars) for name in "abc"), legend=False)
    assert len({path.get("stroke-dasharray") for path in lines(root)}) == 3
    assert len({group.get("fill") for group in find(root, "g") if group.get("fill")}) == 3
    assert len({pattern[1].get("d") for pattern in find(root, "pattern")}) == 2


def test_weeks_are_labelled_by_day_and_long_runs_by_year():
    weeks = [date(2026, 4, 3) + timedelta(weeks=n) for n in range(5)]
    assert {"Apr 3", "May 1"} <= set(texts(draw(Line("a", [1] * 5), periods=weeks)))
    months = [f"{year}-{month:02d}" for year in range(2016, 2026) for month in range(1, 13)]
    assert {"2016", "2025"} <= set(texts(draw(Line("a", [1] * 120), periods=months)))


def test_nothing_to_draw_says_so():
    assert texts(draw(Line("a", [None] * 5))) == texts(draw(Line("a", []), periods=[])) == ["No data"]


def test_a_grid_marks_each_cell_and_names_each_mark():
    marks = {"yes": Mark("square"), "no": Mark("dot")}
    root = ElementTree.fromstring(MarkGrid("T", "D", MONTHS[:3], {"Sales": ["yes", None, "yes"]}, marks).svg())
    assert (len(find(root, "polygon")), len(find(root, "circle"))) == (2 + 1, 0 + 1)
    assert {"Sales", "yes", "no"} <= set(texts(root))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: draw(Line("a", [1])), "1 values for 5 periods"),
        (lambda: draw(Line("a", [1, 2]), periods=["2024-02", "2024-01"]), "oldest first"),
        (lambda: MarkGrid("T", "D", MONTHS[:1], {"row": ["x"]}, {}), "no mark: x"),
    ],
)
def test_a_malformed_chart_is_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_text_stays_text_and_nothing_needs_a_style():
    for drawing in everything(AWKWARD):
        root = ElementTree.fromstring(drawing.encode())
        assert root.get("role") == "img"
        assert find(root, "title")[0].text.startswith("</text><script>")
        assert not find(root, "script") + find(root, "style")
        assert not any({"style", "class"} & set(element.keys()) for element in root.iter())


def test_typst_embeds_the_charts(tmp_path):
    for number, drawing in enumerate(everything("Price")):
        (tmp_path / f"{number}.svg").write_text(drawing)
    (tmp_path / "page.typ").write_text('#image("0.svg")\n#image("1.svg")')
    page = pypdfium2.PdfDocument(io.BytesIO(typst.compile(tmp_path / "page.typ")))[0]
    assert len(list(page.get_objects())) > 30


def test_spells_are_shaded_and_notes_stay_inside_the_plot():
    chart = Chart(
        "Price",
        "",
        [f"2024-0{month}" for month in range(1, 7)],
        [Line("Price", [1, 2, 3, 2, 1, 1])],
        width=300,
        spells=[Spell("Open", [True, True, False, False, True, False])],
        notes=[Note(5, 1, "Now <$1>", below=True)],
    )
    root = ElementTree.fromstring(chart.svg())
    wide, narrow, _key = (float(each.get("width")) for each in root.iter() if each.get("fill") == PALE_GREEN)
    [note] = (each for each in root.iter() if each.text == "Now <$1>")
    assert wide == pytest.approx(2 * narrow, abs=0.2)
    assert float(note.get("x")) + svg.text_width(note.text) / 2 <= 300


def test_the_page_has_a_theme_colour_for_every_colour_of_the_kit():
    theme = files("hdis.web").joinpath("static/theme.css").read_text()
    colours = [value for value in vars(svg).values() if isinstance(value, str) and value.startswith("#")]
    assert len(colours) > 8
    assert [colour for colour in colours if f'[fill="{colour}"]' not in theme] == []
