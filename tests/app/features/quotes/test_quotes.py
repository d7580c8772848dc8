import json

import pytest

FILE = """
[[quote]]
lender = "Crédit A"
rate = 5
term_years = 5
cash_back = 2000

[[quote]]
lender = "B"
rate = "prime - 0.9"
term_years = 5
"""
LOAN = ("--price", "625000", "--down", "125000", "--years", "25", "--prime", "5.9")


@pytest.fixture
def quotes(hdis, tmp_path):
    def run(content, *flags):
        (tmp_path / "quotes.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return hdis("quotes", tmp_path / "quotes.toml", *flags)

    return run


def test_the_json_keeps_the_files_order_and_names_the_winner(quotes, home):
    result = json.loads(quotes(FILE.replace("2000", "0").replace("= 5\nterm", "= 5.2\nterm"), *LOAN, "--json").out)
    assert [(quote["lender"], quote["rank"]) for quote in result["quotes"]] == [("Crédit A", 2), ("B", 1)]
    assert (result["winner"], result["loan"], result["quotes"][1]["payment"]) == ("B", 500_000, 2922.95)
    assert {"interest", "balance", "cost", "apr", "leaving", "trigger_rate"} < set(result["quotes"][1])
    assert not home.exists()


def test_the_insurance_premium_joins_the_loan(quotes):
    result = json.loads(quotes(FILE, "--price=500k", "--down=5%", "--prime=5.9", "--json").out)
    assert (result["loan"], result["quotes"][0]["payment"]) == (494_000, 2873.13)


def test_the_text_says_why_and_what_would_change_it(quotes):
    result = json.loads(quotes(FILE, *LOAN, "--leave-after", "2 years", "--json").out)
    text = " ".join(quotes(FILE, *LOAN, "--leave-after", "24").out.split())
    assert result["what_would_change"] and all(line in text for line in (result["why"], *result["what_would_change"]))


@pytest.mark.parametrize(
    "content",
    [
        FILE.replace("\n", "\r\n").encode("utf-16"),
        FILE.encode("cp1252"),
        FILE.replace("2000", '"$2,000"').replace("rate = 5", 'Rate = "5%"'),
        FILE.replace("quote]", "Quotes]").replace("term_years = 5", 'term-years = "60 months"'),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(quotes, content):
    assert quotes(content, *LOAN, "--json") == quotes(FILE, *LOAN, "--json")


@pytest.mark.parametrize(
    ("content", "flags", "says"),
    [
        (FILE, LOAN[:6], "--prime: B's rate is variable"),
        (FILE, LOAN[2:], "--price"),
        (FILE, (*LOAN, "--down=20k"), "is $37,500"),
        (FILE, (*LOAN, "--years=4"), "longer than the loan"),
        (FILE, (*LOAN, "--leave-after=0"), "--leave-after"),
        (FILE.replace("cash_back", "cashback"), LOAN, "quote 1: cashback"),
        ("", LOAN, "holds no quote"),
        ('lender = "A"', LOAN, "[[quote]]"),
        (FILE * 21, LOAN, "the limit is 40"),
    ],
)
def test_refusals_say_what_to_do(quotes, content, flags, says):
    result = quotes(content, *flags)
    assert (result.code, result.out) == (2, "")
    assert says in result.err


def test_a_lenders_name_cannot_steer_the_terminal(quotes):
    result = quotes(FILE.replace('"B"', '"B\\u001b[2J"'), *LOAN)
    assert result.code == 0 and "\x1b" not in result.out
