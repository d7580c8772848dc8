from statistics import fmean

import pytest

from hdis.features.record.backtest import findings, tables
from hdis.features.record.backtest.run import run_backtest
from hdis_services.ingest.synthetic import Stretch, generate
from hdis_shared.base.dates import month_label, parse_month
from hdis_shared.buyers.profile import Buyer, Profile
from hdis_shared.model.decision import is_buy
from tests.benchmarks.seeded_markets import END, START
from tests.support.record import LAST_DAY, pipeline_on

# Judged from December 2021: the end of a fall, a rally that is bought, and a second fall.
PHASES = (
    Stretch(48, 0.004, 6, 2.5),
    Stretch(14, -0.008, 5.5, 2.5),
    Stretch(10, 0.003, 4.5, 2.5),
    Stretch(24, -0.012, 6, 2.5),
)
ROWS = generate(PHASES, START, 1, noise=0.0005, segments=["condo"])
PIPELINE = pipeline_on(ROWS)


def backtest(pipeline=PIPELINE, until=END, **profile):
    return run_backtest(pipeline, Buyer(profile=Profile(**profile)), until)


@pytest.fixture(scope="module")
def renter():
    return backtest(rent=2_000, price=400_000)


def test_each_start_pays_the_price_at_the_first_buy_and_rent_until_then(renter):
    prices = {month.month: month.price for month in renter.months}
    buys = [month.month for month in renter.months if is_buy(month.action)]
    assert [start.month for start in renter.mistakes.starts] == list(prices)[:-12]
    for start in renter.mistakes.starts:
        end = min(month_label(parse_month(start.month) + 36), max(prices))
        bought = next((month for month in buys if month >= start.month), None)

        def cost(month, start=start):
            waited = parse_month(month) - parse_month(start.month)
            return pytest.approx(400_000 * prices[month] / prices[start.month] + 2_000 * waited, abs=1)

        assert (start.bought, start.at_once, start.followed, start.never) == (
            bought,
            400_000,
            cost(bought or end),
            cost(end),
        )
        assert start.followed == start.price_paid + start.rent_paid


def test_both_mistakes_show_and_the_totals_add_up(renter):
    starts, totals = renter.mistakes.starts, renter.mistakes.all
    assert totals.followed == round(fmean(start.followed for start in starts))
    for against, rival in ((totals.at_once, "at_once"), (totals.never, "never")):
        extra = {start.month: start.followed - getattr(start, rival) for start in starts}
        assert against.worst == extra[against.worst_start] == max(extra.values()) > 0
        assert against.dearer == sum(dollars > 0 for dollars in extra.values())
        assert against.cost + against.extra == totals.followed
    assert all("$" in sentence for sentence in findings.mistakes(renter))


def test_a_false_bottom_costs_the_fall_that_followed_it(renter):
    fell = {month.month: month.further_fall for month in renter.months if month.outcome == "fell"}
    losses = [-400_000 * fell[start.month] for start in renter.mistakes.starts if start.month in fell]
    found = renter.mistakes.all.false_bottoms_at_once
    assert (found.starts, found.mean_loss, found.worst_loss) == pytest.approx(
        (len(losses), fmean(losses), max(losses)), abs=1
    )
    assert renter.mistakes.all.false_bottoms_following.starts == renter.mistakes.all.bought > 0


def test_an_owner_pays_no_rent_and_neither_does_a_buyer_with_none_known():
    owner = backtest(current_home_value=300_000, rent=2_000).mistakes
    unknown = backtest(pipeline_on([row for row in ROWS if row.series != "rent"])).mistakes
    assert (owner.rent, unknown.rent) == ("owner", "unknown")
    assert {start.rent_paid for start in (*owner.starts, *unknown.starts)} == {0}
    assert backtest().mistakes.all.rent_paid > 0


def test_it_says_when_the_buyer_s_own_guards_blocked_a_buy(renter):
    poor = backtest(rent=2_000, price=400_000, cash=1_000, down_payment=80_000)
    blocked = [month for month in poor.months if month.blocked_by]
    assert [month.month for month in blocked] == [month.month for month in renter.months if is_buy(month.action)]
    assert {month.blocked_by for month in blocked} == {("financing",)}
    assert poor.summary.buys == 0
    assert not any(month.blocked_by for month in renter.months)
    assert f"{len(blocked)} months" in next(findings.held_back(poor))
    assert poor.mistakes.all.never.extra == 0
    assert "$" in list(findings.mistakes(poor))[1]
    assert "the same" not in next(tables.costs(poor)).rows[0]


def test_a_record_under_a_year_long_has_no_costs():
    short = backtest(until=LAST_DAY.replace(year=2022))
    assert (short.mistakes.all, short.mistakes.starts, list(tables.costs(short))) == (None, (), [])
