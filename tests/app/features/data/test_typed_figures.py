from datetime import date

import pytest

from hdis.home import Home
from tests.support.web_home import text_of

MAY, JUNE = date(2023, 5, 1), date(2023, 6, 1)


@pytest.fixture
def may_price(empty):
    """June's price is twelve days overdue."""
    empty.today = date(2023, 7, 30)
    empty.store(lambda row: row.released <= empty.today and not ("price" in row.series and row.period > MAY))
    return price_of(MAY)


def price_of(month):
    rows = Home.from_env().observations()
    return [row.value for row in rows if row[:4] == ("benchmark_price_sa", "condo", "gta", month)][-1]


@pytest.mark.parametrize("revision", [1, 1.01])
def test_a_typed_price_carries_on_the_stored_ones_by_its_change(web, may_price, revision):
    assert web.get("/api/status").json()["wanted"] == [{"series": "benchmark_price_sa", "period": "2023-06"}]
    assert 'name="benchmark_price_sa_2023_05"' in web.get("/data").text
    typed = {
        "benchmark_price_sa_2023_05": may_price * revision,
        "benchmark_price_sa_2023_06": may_price * revision * 0.99,
    }
    page = web.post("/data/missing", data={name: f"${price:,.0f}" for name, price in typed.items()})
    assert ("CREA has revised May 2023" in text_of(page)) == (revision != 1)
    assert price_of(JUNE) == pytest.approx(may_price * 0.99, abs=2)
    assert web.get("/api/decision").json()["assessment"]["month"] == "2023-06"


@pytest.mark.parametrize(
    ("path", "typed", "said"),
    [
        ("missing", {"benchmark_price_sa_2023_05": "200k", "benchmark_price_sa_2023_06": "200k"}, "The stored price"),
        ("missing", {"benchmark_price_sa_2023_06": "600k"}, "The stored prices end in May 2023"),
        ("missing", {"benchmark_price_sa_2023_06": ""}, "No figure was typed"),
        ("month", {"month": "2023-06", "benchmark_price_sa": "600k"}, "This is needed"),
        ("month", {"month": "2023-07", "sales": "1", "active_listings": "2"}, "not over yet"),
        ("month", {"month": "2023-06", "policy_rate": "45"}, "confirm that it is right"),
        ("prices", {"last_month": "2023-06", "prices": "600000\n601000"}, "needs 60 months"),
        ("prices", {"last_month": "2023-06", "prices": "600000\n" * 60 + "soon"}, "Line 61"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_stored(web, may_price, path, typed, said):
    before = web.get("/api/status").json()["observations"]
    page = web.post(f"/data/{path}", data=typed)
    assert (page.status_code, said in text_of(page), "()" in text_of(page)) == (422, True, False)
    assert web.get("/api/status").json()["observations"] == before


def test_the_banks_rate_can_be_typed_for_this_month(web, may_price):
    web.post("/data/month", data={"month": "July 2023", "policy_rate": "5.25%"})
    assert "2023-07-30" in next(line for line in web.get("/data/newest.csv").text.splitlines()[::-1] if "5.25" in line)
