"""Invented sales, and a property driven through the command line on a day of our choosing."""

import json
import random
from datetime import date, datetime, timedelta

from hdis_shared.base import clock
from hdis_shared.property.sales import Sale

TODAY = date(2027, 2, 10)  # a Wednesday


def set_day(monkeypatch, day=TODAY):
    monkeypatch.setattr(clock, "now", lambda: datetime(day.year, day.month, day.day, 12, tzinfo=clock.TORONTO))


def true_price(area, north=0.0, power=0.55):
    return 600_000 * (area / 1000) ** power * (1 + 0.3 * north)


def invented_sales(count, seed=0, *, noise=0.05, power=0.55, last=TODAY):
    """Prices rise with size and toward the north."""
    draw = random.Random(seed)
    sales = []
    for number in range(count):
        area, north = round(draw.uniform(600, 1600)), draw.random()
        sales.append(
            Sale(
                id=str(number),
                date=last - timedelta(days=draw.randint(1, 400)),
                price=round(true_price(area, north, power) * draw.lognormvariate(0, noise)),
                segment="condo",
                floor_area=area,
                year_built=draw.randint(1970, 2020),
                latitude=round(43.6 + north / 10, 5),
                longitude=round(-79.4 + draw.random() / 10, 5),
            )
        )
    return sales


def as_csv(sales):
    keys = list(sales[0].model_dump(exclude_none=True))
    return "\n".join([",".join(keys), *(",".join(str(getattr(sale, key)) for key in keys) for sale in sales)]) + "\n"


class Terminal:
    """`terminal("set", "a", price=1)` runs `hdis property set a --price 1 --json`, which must succeed."""

    def __init__(self, hdis):
        self.hdis = hdis

    def run(self, *words, **flags):
        return self.hdis("property", *words, *(f"--{key.replace('_', '-')}={value}" for key, value in flags.items()))

    def __call__(self, *words, **flags):
        result = self.run(*words, "--json", **flags)
        assert result.code == 0, result.err
        return json.loads(result.out)


def kinds(review):
    return [risk["kind"] for risk in review["open_risks"]]
