import subprocess
import sys
from datetime import date, timedelta
from html.parser import HTMLParser
from itertools import islice

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hdis_services.memo import MOST_WORDS, compose, render
from hdis_services.memo.content import Narration, clipped
from hdis_shared.budget.actions import actions, first_steps
from hdis_shared.budget.household import Household
from hdis_shared.budget.words import answer
from hdis_shared.buyers.profile import Profile
from hdis_shared.data.health import FeedHealth
from hdis_shared.model.memo import FORMATS, MemoRecord
from hdis_shared.policy.loading import default_policy
from hdis_shared.wording import call, regret, risk
from tests.support.memo_cases import (
    BUY,
    CALM,
    LOCAL,
    OWNER,
    POLICY,
    SAVERS,
    STALE,
    STOPPED,
    WAIT,
    assess,
    changed,
    memo_of,
    pdf_pages,
    unwrapped,
    week,
)

NAMES = ['<script>alert(1)</script> #read("x")', '*a* _b_ `c` [d](e) $f$ @g & ë " ] #panic() // \\']
MARKUP = st.lists(st.sampled_from([*"<>&\\`*_[]()|~#-+=!.:/ \n\x1ba1", "&lt;", "1. ", "---", "http://"]), max_size=40)
MANY_PDFS = """
import sys, psutil
from hdis_services.memo import Memo, render
memo, process = Memo.model_validate_json(sys.stdin.read()), psutil.Process()
before = process.memory_info().rss
for n in range(60):
    render(memo.model_copy(update={"subject": f"For buyer {n}", "notices": (f"Notice {n}",)}), "pdf")
print((process.memory_info().rss - before) / 1e6)
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in {"src", "href"}]

    def handle_data(self, data):
        if self.lasttag not in {"style", "title", "desc"}:
            self.text += data


def page(memo, kind):
    text = render(memo, kind).decode()
    return Page(MarkdownIt().enable(["table", "strikethrough"]).render(text) if kind == "md" else text)


def shown(memo, kind):
    return " ".join(pdf_pages(render(memo, kind))) if kind == "pdf" else unwrapped(page(memo, kind).text)


def letters(text):
    """A PDF breaks its lines at hyphens, and has a true minus sign."""
    return "".join(filter(str.isalnum, text))


def memo_for(name):
    return compose(changed(assess(WAIT), buyer__profile__name=name), [], POLICY)


def wordiest(day, rules):
    """Everything that can be said at once, which is more than any real week says."""
    stretched = {"income": 60_000, "cash": 30_000, "down_payment": 10_000, "amortization_years": 35, "term_years": 1}
    timid = {"horizon_years": 3, "risk_tolerance_pct": 1, "loss_aversion": 3, "fomo_sensitivity": 1}
    saving = {"monthly_saving": 900, "fhsa": 8_000, "rrsp": 9_000}
    state = assess(day, Profile(name="W M " * 60, segment="freehold", **stretched, **timid, **saving), rules)
    state = changed(
        state,
        previous_rules=3 - rules,
        buyer__local=LOCAL,
        data__revised=True,
        data__feeds=[FeedHealth(feed=feed, breaker="open") for feed in ("trreb", "crea", "valet", "statcan")],
        data__notes=[
            f"There is no days on market figure for 201{n}-03, so earlier months are not used." for n in range(4)
        ],
    )
    weeks = [changed(week(WAIT, rules=3 - rules), segment="freehold", action="BUY_HIGH_CONVICTION")]
    earlier = MemoRecord.model_construct(as_of=WAIT, action="BUY_HIGH_CONVICTION", profile_hash="other")
    narration = Narration(lines=("Prices are falling more slowly and " * 4 + "so on.",) * 2, source="model")
    return state, memo_of(state, weeks, narration=None if state.data.stale else narration, replaces=earlier)


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize("day", [date(2022, 2, 22), WAIT, BUY, STALE], ids=str)
def test_the_wordiest_memo_keeps_to_its_words_and_its_page_and_loses_nothing_essential(day, rules):
    state, memo = wordiest(day, rules)
    [text] = pdf_pages(render(memo, "pdf"))
    assert max(len(text.split()), *(len(shown(memo, kind).split()) for kind in ("md", "html"))) <= MOST_WORDS
    assert len(render(memo, "md").split()) <= MOST_WORDS
    assert set(call.notices(state)) < set(memo.notices)
    assert sum(item.holds is not None for item in memo.sections[0].items) == {1: 5, 2: 3}[rules]
    assert memo.sections[1].items[0].text == answer(Household.of(state, default_policy(rules)), state.purchase).detail


@pytest.mark.parametrize("day", [CALM, STOPPED, WAIT, BUY, STALE], ids=str)
@pytest.mark.parametrize("profile", [SAVERS, OWNER], ids=["renter", "owner"])
def test_a_busy_week_keeps_the_changes_the_risk_the_regret_and_the_first_steps_on_its_page(profile, day):
    earlier = profile.model_copy(update={"price": 600_000})
    state = changed(assess(day, profile), buyer__profile__name="Wilhelmina " * 9, buyer__local=LOCAL)
    last = week(day - timedelta(weeks=5), earlier)
    [text] = pdf_pages(render(memo_of(state, [last]), "pdf"))
    household = Household.of(state, POLICY)
    steps = islice(first_steps(household, actions(household, state.decision.action), state.purchase), 3)
    wanted = [
        "Your price went from $600,000",
        risk.summary(state),
        regret.trend(state.regret, last.regret, last.as_of),
        *(step.partition(". ")[0] for step in steps),
    ]
    assert [each for each in wanted if letters(each) not in letters(text)] == []


def test_markdown_reads_plainly_where_nothing_needs_escaping():
    subject = f"{'x' * 80} Ana & Raj, since June 2026. A < B > C"
    assert subject in unwrapped(render(changed(memo_for(None), subject=subject), "md").decode())


def test_the_pdf_draws_chinese_and_gurmukhi_names():
    text = shown(memo_for("王小明 and ਹਰਮਨ"), "pdf")
    assert "王小明" in text and "ਹਰਮਨ" in text


@pytest.mark.slow
def test_memory_stays_level_over_many_pdfs():
    memo = wordiest(BUY, 2)[1].model_dump_json()
    done = subprocess.run([sys.executable, "-c", MANY_PDFS], input=memo, capture_output=True, text=True, check=True)
    assert float(done.stdout) < 100, "megabytes gained: does the template lay the page out more than once?"


def test_a_memo_too_long_for_any_page_runs_on_and_loses_nothing():
    memo = changed(memo_for(None), notices=("A notice.",) * 60)
    pages = pdf_pages(render(memo, "pdf"))
    assert len(pages) > 1
    assert memo.sections[-1].items[-1].text in " ".join(pages)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_says_everything_and_repeats_exactly(kind):
    memo = compose(assess(WAIT), [week(STOPPED)], POLICY)
    sections = (*memo.sections, *memo.fine_print)
    wanted = [*memo.notices, memo.title, memo.subject, memo.basis, *memo.summary]
    wanted += [text for s in sections for text in (s.title, *(item.text for item in s.items), *sum(s.table, ()))]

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
@example(text=">a &#60; &lt; <a>", padding=99)
@settings(max_examples=25)
def test_no_text_becomes_markup_wherever_the_line_wraps(kind, text, padding):
    plain = memo_for(None)
    subject = f"{'x' * padding} {clipped(text, 200)}".strip()
    result = page(changed(plain, subject=subject), kind)
    assert result.tags == page(plain, kind).tags
    assert subject in unwrapped(result.text)


def test_control_characters_never_reach_a_terminal():
    state = changed(assess(WAIT), buyer__id="a\x1b[2J\n# b", data__sample=False)
    state, policy = changed(state, data__notes=["x\x1b]0;\r.csv"]), changed(POLICY, version="v\x07\u202e")
    assert render(compose(state, [], policy), "md").decode().replace("\n", "").isprintable()


def test_the_html_asks_for_nothing_outside_itself():
    result = page(compose(assess(WAIT), [week(STOPPED)], POLICY), "html")
    assert "svg" in result.tags
    assert "script" not in result.tags
    assert all(link.startswith("data:") for link in result.links)
