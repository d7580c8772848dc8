from datetime import date
from html.parser import HTMLParser

import pypdfium2
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hdis_services.memo.compose import compose
from hdis_services.memo.content import Narration, clipped
from hdis_services.memo.render import render
from hdis_shared.buyers.profile import Profile
from hdis_shared.model.data import FeedHealth, Watch
from hdis_shared.model.memo import FORMATS, MemoRecord
from hdis_shared.wording.notices import SYNTHETIC
from tests.support.memo_cases import BUY, POLICY, STALE, STOPPED, WAIT, assess, changed, pdf_pages, unwrapped, week

NAMES = ['<script>alert(1)</script> #read("x")', '*a* _b_ `c` [d](e) $f$ @g & ë " ] #panic() // \\']
MARKUP = st.lists(st.sampled_from([*"<>&\\`*_[]()|~#-+=!.:/ \n\x1ba1", "&lt;", "1. ", "---", "http://"]), max_size=40)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in {"src", "href"}]

    def handle_data(self, data):
        self.text += data


def page(memo, kind):
    text = render(memo, kind).decode()
    return Page(MarkdownIt().enable(["table", "strikethrough"]).render(text) if kind == "md" else text)


def shown(memo, kind):
    return " ".join(pdf_pages(render(memo, kind))) if kind == "pdf" else unwrapped(page(memo, kind).text)


def memo_for(name):
    return compose(changed(assess(WAIT), buyer__profile__name=name), [], POLICY)


def type_sizes(data):
    """In points, of the fine print and of a section's text."""
    text = pypdfium2.PdfDocument(data)[0].get_textpage()
    places = (text.search(phrase).get_next()[0] for phrase in ("Sources.", "Prices:"))
    return [pypdfium2.raw.FPDFText_GetFontSize(text, place) for place in places]


def wordiest():
    """Everything that can be said at once, which is more than any real week says."""
    stretched = {"income": 60_000, "cash": 30_000, "down_payment": 10_000, "amortization_years": 35, "term_years": 1}
    timid = {"horizon_years": 3, "risk_tolerance_pct": 1, "loss_aversion": 3, "fomo_sensitivity": 1}
    state = assess(date(2022, 2, 22), Profile(name="Wm " * 60, segment="freehold", **stretched, **timid))
    stale, failed = assess(STALE).data, "the model's server keeps failing, and is left alone for a few minutes"
    sources = [changed(s, file=f"{n} {'a long file name ' * 9}") for n, s in enumerate(state.data.sources)]
    later = [
        Watch(series=s.series, period=s.period, value=4321, value_read=1234, released=s.released) for s in sources[1:]
    ]
    checks = [*state.decision.gates, *(c for group in state.plateau.checks.values() for c in group)]
    checks += [c for guard in state.decision.guards for c in guard.conditions if c.name != "detected"]
    state = changed(
        state,
        data=stale,
        data__sample=False,
        data__revised=True,
        data__watch=later,
        data__sources=sources,
        decision__what_would_change=checks,
        data__feeds=[FeedHealth(feed=feed, breaker="open") for feed in ("trreb", "crea", "valet", "statcan")],
        data__notes=["There is no days on market figure for 2019-03, so earlier months are not used."] * 4,
        regime__reason=failed,
    )
    weeks = [changed(week(BUY), segment="freehold", policy_hash="another", signals__month="2021-12")] * 4
    earlier = MemoRecord.model_construct(as_of=WAIT, action="BUY_HIGH_CONVICTION")
    narration = Narration(lines=("Prices are falling more slowly and " * 4 + "so on.",) * 2, source="model")
    return compose(state, weeks, POLICY, narration=narration, replaces=earlier)


@pytest.mark.parametrize("day", [WAIT, STOPPED, BUY, STALE], ids=str)
def test_the_pdf_is_one_page_in_readable_type(day):
    data = render(compose(assess(day), [week(date(2021, 3, 20))], POLICY), "pdf")
    [text] = pdf_pages(data)
    assert SYNTHETIC in text
    assert f"{assess(day).decision.action}. By row" in text
    assert type_sizes(data)[1] >= 8.5


def test_the_wordiest_memo_still_fits_one_page_and_loses_nothing():
    memo = wordiest()
    data = render(memo, "pdf")
    [text] = pdf_pages(data)
    assert min(type_sizes(data)) >= 7
    assert type_sizes(data)[1] >= 8
    assert memo.sections[-1].items[-1].text in text
    assert memo.footer in text
    assert memo.fine_print[-1].items[-1].text in text


def test_a_memo_too_long_for_any_page_runs_on_and_loses_nothing():
    memo = changed(memo_for(None), notices=("A notice.",) * 60)
    pages = pdf_pages(render(memo, "pdf"))
    assert len(pages) > 1
    assert memo.sections[-1].items[-1].text in " ".join(pages)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_says_everything_and_repeats_exactly(kind):
    memo = compose(assess(WAIT), [week(STOPPED)], POLICY)
    sections = (*memo.sections, *memo.fine_print)
    wanted = [*memo.notices, memo.title, memo.subject, memo.basis, *memo.summary, memo.sections[0].chart.caption]
    wanted += [text for s in sections for text in (s.title, *(item.text for item in s.items), *sum(s.table, ()))]

    def letters(text):  # a PDF breaks its lines at hyphens, and has a true minus sign
        return "".join(filter(str.isalnum, text))

    text = letters(shown(memo, kind))
    assert [each for each in wanted if letters(each) not in text] == []
    assert render(memo, kind) == render(memo, kind)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("name", NAMES)
def test_a_name_appears_as_text(name, kind):
    assert f"For {name}: condo apartments" in shown(memo_for(name), kind)


@pytest.mark.parametrize("kind", ["md", "html"])
@given(text=MARKUP.map("".join), padding=st.integers(80, 100))
@example(text="- item", padding=99)
@example(text="1. item", padding=99)
@example(text="=== ", padding=99)
@settings(max_examples=25)
def test_no_text_becomes_markup_wherever_the_line_wraps(kind, text, padding):
    plain = memo_for(None)
    subject = f"{'x' * padding} {clipped(text, 200)}".strip()
    result = page(changed(plain, subject=subject), kind)
    assert result.tags == page(plain, kind).tags
    assert subject in unwrapped(result.text)


def test_control_characters_never_reach_a_terminal():
    state = changed(assess(WAIT), buyer__id="a\x1b[2J\n# b", policy_version="v\x07\u202e", data__sample=False)
    state = changed(state, data__sources=[changed(state.data.sources[0], file="x\x1b]0;\r.csv")])
    assert render(compose(state, [], POLICY), "md").decode().replace("\n", "").isprintable()


def test_the_html_asks_for_nothing_outside_itself():
    result = page(compose(assess(WAIT), [week(STOPPED)], POLICY), "html")
    assert "img" in result.tags
    assert "script" not in result.tags
    assert all(link.startswith("data:") for link in result.links)
