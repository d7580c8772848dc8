"""Tables of synthetic markets, as `hdis evidence` reads them."""

from random import Random

from hdis_shared.base.dates import month_label, parse_month

FIRST = parse_month("2000-01")
HEADER = "market,date,benchmark_price_sa,sales,active_listings,policy_rate"


def path(*legs, start=100_000):
    """Prices that move by each leg's monthly change for its number of months."""
    prices = [start]
    for months, change in legs:
        for _ in range(months):
            prices.append(prices[-1] * (1 + change))
    return prices


def price_table(**markets):
    rows = (
        f"{name},{month_label(FIRST + at)},{price:.0f}"
        for name, prices in markets.items()
        for at, price in enumerate(prices)
    )
    return "\n".join(["market,date,benchmark_price_sa", *rows, ""])


def random_table(markets, months, seed=1):
    """Every series, with booms and busts."""
    random, rows = Random(seed), [HEADER]
    for number in range(markets):
        price, trend, listings, rate = random.uniform(1e5, 9e5), 0.0, 5_000.0, 3.0
        for at in range(months):
            trend = 0.9 * trend + random.gauss(0, 0.003)
            price *= 1.001 + trend
            listings *= 1 - 2 * trend + random.gauss(0, 0.01)
            rate = max(0.25, rate + random.choice([-0.25, *[0] * 10, 0.25]))
            rows.append(
                f"Town {number},{month_label(FIRST + at)},{price:.0f},{random.randint(900, 1100)},{listings:.0f},{rate}"
            )
    return "\n".join([*rows, ""])
