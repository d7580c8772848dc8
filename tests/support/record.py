"""Small synthetic markets, and homes that hold them."""

import sqlite3
from contextlib import closing
from datetime import date

from hdis.pipeline import Pipeline
from hdis_services.ingest.synthetic import Stretch, generate
from hdis_shared.base.dates import month_label, month_of
from hdis_shared.base.settings import Settings
from hdis_shared.base.text import digest
from hdis_shared.data.dataset import Dataset
from hdis_shared.data.observations import Vintage, encode
from hdis_shared.data.series import PRICES
from hdis_shared.policy.loading import default_policy
from hdis_shared.stores.observations import ObservationStore

# Judged from December 2021 to February 2023: the end of a fall, then a bottom that is bought.
PHASES = (Stretch(48, 0.004, 6.0, 2.5), Stretch(14, -0.008, 5.5, 2.5), Stretch(12, 0.001, 4.5, 2.5))
LAST_DAY = date(2023, 3, 18)


def small_market(segments=("condo",), seed=1):
    return generate(PHASES, date(2017, 1, 1), seed, noise=0.0005, segments=segments)


def pipeline_on(rows):
    return Pipeline(Dataset(rows), default_policy())


def as_vintage(rows, published, scale=lambda period: 1.0, series=PRICES[0]):
    """The prices that were due by `published`, as one file that came out that day."""
    prices = [row for row in rows if row.series in PRICES and row.released <= published]
    label = Vintage(published, month_label(month_of(max(row.period for row in prices)))).label
    return [row._replace(series=series, vintage=label, value=row.value * scale(row.period)) for row in prices]


def without_prices(rows):
    return [row for row in rows if row.series not in PRICES]


def store(rows):
    ObservationStore(Settings.from_env().observations_db).add_file(
        "market.csv", digest(encode(rows)), LAST_DAY, [], lambda _: rows
    )


def tamper(path, table, change):
    """What someone with a SQLite shell could do."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(f"DROP TRIGGER {table}_no_update")
        db.execute(f"UPDATE {table} SET {change}")
