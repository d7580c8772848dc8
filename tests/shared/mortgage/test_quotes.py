from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hdis.features.quotes import words
from hdis_shared.base.errors import FieldError, UserError
from hdis_shared.mortgage.quote_parsing import parse_quote
from hdis_shared.mortgage.quotes import LoanQuote
from hdis_shared.mortgage.ranking import rank_quotes
from hdis_shared.mortgage.schedule import PER_YEAR

DAY = date(2026, 12, 1)


def rank(*typed, loan=500_000, years=25, **options):
    quotes = [parse_quote({"lender": "ABCD"[n], "rate": 5, "term_years": 5} | each) for n, each in enumerate(typed)]
    return rank_quotes(quotes, loan, years, DAY, **options)


def balance_after(months, monthly_rate, payment, loan=500_000):
    grown = (1 + monthly_rate) ** months
    return loan * grown - payment * (grown - 1) / monthly_rate


def test_a_terms_figures_match_the_closed_form():
    fixed, variable = rank({"fees": 300, "cash_back": 2_000}, {"rate": "prime - 0.9"}, prime=5.9).quotes
    assert (fixed.payment, variable.payment) == (2908.02, 2922.95)
    for quote, monthly_rate in ((fixed, 1.025 ** (1 / 6) - 1), (variable, 0.05 / 12)):
        assert quote.balance == pytest.approx(balance_after(60, monthly_rate, quote.payment), abs=0.2)
        assert quote.interest == pytest.approx(60 * quote.payment - (500_000 - quote.balance), abs=0.001)
    assert fixed.cost == pytest.approx(fixed.interest - 1_700)
    assert (fixed.trigger_rate, variable.trigger_rate) == (None, pytest.approx(12 * 2922.95 / 5_000, abs=0.001))


def test_the_apr_counts_fees_and_not_cash_back():
    monthly = {"compounding": "monthly"}
    plain, rebated, charged = rank(monthly, monthly | {"cash_back": 5_000}, monthly | {"fees": 2_500}).quotes
    mean = sum(balance_after(month, 0.05 / 12, 2922.95) for month in range(60)) / 60
    assert (plain.apr, rebated.apr, charged.apr) == (5, 5, pytest.approx(5 + 100 * 2_500 / 5 / mean, abs=0.001))


def test_cash_back_can_beat_a_lower_rate_until_leaving_claws_it_back():
    offers = ({"rate": 4.95}, {"cash_back": "1%", "clawback": "in full"})
    kept, left = rank(*offers), rank(*offers, leave_after=24)
    assert (kept.best, [quote.rank for quote in kept.quotes], left.best) == (1, [2, 1], 0)
    assert [(lead.quote, lead.first_month, lead.last_month) for lead in kept.leads] == [(0, 1, 59)]
    assert "thanks to its cash back, despite its higher rate" in words.why(kept)
    assert left.quotes[1].leaving.clawback == 5_000
    assert rank({"cash_back": 5_000}, leave_after=24).quotes[0].leaving.clawback == 3_000


def test_a_short_term_does_not_win_by_being_short():
    ranking = rank({"term_years": 2, "rate": 5.2}, {"cash_back": 1_000})
    short, long = ranking.quotes
    assert short.cost < long.cost and (ranking.best, ranking.horizon_months) == (1, 24)
    assert long.horizon_cost == pytest.approx(rank({"term_years": 2}).quotes[0].interest - 400)


def test_two_terms_at_one_rate_tie_on_renewing_at_it():
    assert rank({"term_years": 3}, {}).renewal_tie.rate == pytest.approx(5, abs=0.002)


@pytest.mark.parametrize(
    ("terms", "share"),
    [
        ({}, 0.0499 / 4),
        ({"comparison_rate": 3.99}, 0.01 * 3),
        ({"posted_rate": 6.79, "comparison_rate": 6}, 0.0079 * 3),
        ({"comparison_rate": 3.99, "penalty": "3 months' interest"}, 0.0499 / 4),
        ({"penalty": "2.75%"}, 0.0275),
        ({"penalty": "open"}, 0),
    ],
)
def test_each_kind_of_penalty_after_two_years_of_five(terms, share):
    [quote] = rank({"rate": 4.99} | terms, leave_after=24).quotes
    owed = balance_after(24, (1 + 0.0499 / 2) ** (1 / 6) - 1, quote.payment)
    assert quote.leaving.penalty == pytest.approx(owed * share, abs=0.02)
    assert quote.cost_by_month[23] == quote.horizon_cost and quote.cost_by_month[-1] == quote.cost


@pytest.mark.parametrize("prime", [5.0, 6.5])
def test_at_the_stated_move_in_prime_the_variable_quote_ties_the_best_fixed_one(prime):
    offers = ({"rate": 5.4}, {"rate": "P-0.9"}, {})
    rise = rank(*offers, prime=prime).quotes[1].prime_rise_to_tie
    assert (rise > 0) == (prime == 5)
    assert (rank(*offers, prime=prime + rise).best, rank(*offers, prime=prime + rise + 0.001).best) == (1, 2)


def test_the_rate_worth_asking_for_does_win():
    rate = rank({"fees": 900}, {"rate": 4.9, "cash_back": 500}).quotes[0].rate_to_win
    best = [rank({"fees": 900, "rate": each}, {"rate": 4.9, "cash_back": 500}).best for each in (rate, rate + 0.001)]
    assert best == [0, 1]


def test_a_win_by_faster_payments_alone_is_pointed_out():
    ranking = rank({"rate": 4.99}, {"frequency": "Accelerated bi-weekly"})
    assert (ranking.best, ranking.best_if_monthly) == (1, 0)
    assert "faster payments" in words.why(ranking) and "like for like" in " ".join(words.what_would_change(ranking))


def test_an_expired_quote_is_priced_but_cannot_win_while_another_stands():
    old = {"rate": 3, "term_years": 1, "expires": "30 Nov 2026"}
    ranking = rank(old, {"expires": DAY}, closing=date(2027, 1, 15))
    assert [(q.rank, q.expired, q.expires_before_closing) for q in ranking.quotes] == [
        (None, True, True),
        (1, False, True),
    ]
    assert (ranking.horizon_months, len(words.warnings(ranking)), rank(old).best) == (60, 2, 0)


def test_one_lenders_quotes_are_told_apart():
    ranking = rank({"lender": "X"}, {"lender": "X", "term_years": 3}, {"lender": "X", "rate": 4})
    assert len({quote.label for quote in ranking.quotes}) == 3


@pytest.mark.parametrize("rate", ["prime - 0.9", "Prime \u2212 0.90%", "P-.9", "prime minus 0,9"])
def test_a_variable_rate_as_people_type_it(rate):
    quote = parse_quote({"lender": "A", "rate": rate, "term_years": "5 years"})
    assert (quote.variable, quote.rate, quote.compounding, quote.penalty) == (True, -0.9, "monthly", "three-months")


def test_every_mistake_in_a_quote_comes_at_once():
    with pytest.raises(FieldError) as error:
        parse_quote({"rate": 0.0419, "term_years": 60, "cashback": 1, "fees": -1, "penalty": 3, "frequency": "daily"})
    assert set(error.value.by_field) == {"lender", "rate", "term_years", "cashback", "fees", "penalty", "frequency"}


@pytest.mark.parametrize(
    ("quote", "options", "says"),
    [
        ({"term_years": 10}, {"years": 8}, "longer than the loan"),
        ({"rate": "prime"}, {}, "prime rate"),
        ({"rate": "prime - 5"}, {"prime": 4}, "below zero"),
        ({}, {"leave_after": 301}, "from 1 to 300"),
        ({}, {"loan": 0}, "Nothing is borrowed"),
        ({"penalty": "posted"}, {}, "posted rate"),
    ],
)
def test_refusals(quote, options, says):
    with pytest.raises(UserError, match=says):
        rank(quote, **options)


typed_quotes = st.fixed_dictionaries(
    {
        "rate": st.sampled_from([0, 2.5, 4.19, 4.2, 9, "prime - 0.9", "prime"]),
        "term_years": st.sampled_from([0.5, 1, 3, 5, 7]),
        "fees": st.integers(0, 3_000),
        "cash_back": st.integers(0, 9_000),
        "frequency": st.sampled_from(list(PER_YEAR)),
    }
)


@settings(max_examples=30)
@given(
    st.lists(typed_quotes, min_size=1, max_size=3),
    st.none() | st.integers(1, 84),
    st.sampled_from([7, 25]),
    st.sampled_from([1, 500_000]),
)
def test_any_ranking_follows_its_costs_whatever_the_order_and_can_be_put_into_words(typed, leave_after, years, loan):
    options = {"prime": 4.95, "leave_after": leave_after, "years": years, "loan": loan}
    ranking, backwards = rank(*typed, **options), rank(*reversed(typed), **options)
    costs = [quote.horizon_cost for quote in ranking.in_order]
    assert costs == sorted(costs) == [quote.horizon_cost for quote in backwards.in_order]
    assert ranking.quotes[ranking.best].label in words.why(ranking)
    assert all(line.endswith(".") for line in (*words.what_would_change(ranking), *words.warnings(ranking)))


def test_a_quote_that_wins_from_the_end_of_its_term_is_not_said_to_win_in_that_month_alone():
    long = LoanQuote(lender="Long", rate=4, term_years=5, penalty="share", penalty_size=3)
    short = LoanQuote(lender="Short", rate=4.02, term_years=3, penalty="share", penalty_size=3)
    ranking = rank_quotes([long, short], 500_000, 25, date(2027, 1, 4))
    [lead] = ranking.leads
    assert (lead.quote, lead.first_month, lead.last_month) == (1, 36, 59)
    assert "in months 36 to 59, Short is the cheapest, supposing that it renews" in words.what_would_change(ranking)[0]
