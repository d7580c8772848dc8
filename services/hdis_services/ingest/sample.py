"""The bundled synthetic market: a boom, a rate shock, a false bottom and a true one."""

from collections.abc import Sequence
from datetime import date

from hdis_services.ingest.sample_library import synthetic_library
from hdis_services.ingest.synthetic import SOURCE, Stretch, generate
from hdis_shared.data.observations import Observation
from hdis_shared.data.series import AREAS, LIBRARY, Area
from hdis_shared.stores.observations import ObservationStore

START = date(2013, 1, 1)
LAST_DATE = date(2026, 11, 18)  # the day its last month, October 2026, is judged
SEED = 1
NOISE = 0.0008
PHASES = (
    Stretch(72, 0.004, 2.4, 1.5),  # calm
    Stretch(30, 0.013, 1.1, 0.5),  # boom, to mid-2021
    Stretch(8, -0.011, 3.4, 3.5),  # rate shock
    Stretch(5, -0.010, 4.5, 3.5),
    Stretch(4, 0.0, 4.4, 3.5),  # false bottom, from August 2022
    Stretch(4, 0.002, 4.3, 3.5),
    Stretch(6, -0.011, 5.8, 4.25),  # the fall resumes
    Stretch(8, -0.007, 5.6, 4.0),
    Stretch(4, 0.0, 5.2, 3.75),  # true bottom, from June 2024
    Stretch(4, 0.001, 5.0, 3.25),
    Stretch(7, 0.002, 4.7, 2.75),
    Stretch(8, 0.006, 4.1, 2.5),  # recovery
    Stretch(6, 0.001, 3.9, 2.5),
)


def sample_observations(areas: Sequence[Area] = AREAS) -> list[Observation]:
    """New rows go last: a recorded decision names the first so many."""
    return generate(PHASES, START, SEED, noise=NOISE, areas=areas) + synthetic_library(LAST_DATE)


def seed(store: ObservationStore) -> None:
    """Fill the sample's own store, once. One that an earlier release filled lacks only the library."""
    if not store.size():
        store.add_file(SOURCE, SOURCE, LAST_DATE, [], lambda _: sample_observations())
    elif not store.periods(LIBRARY, area=f"{SOURCE}-1"):
        store.add_file(SOURCE, SOURCE, LAST_DATE, [LIBRARY], lambda held: [] if held else synthetic_library(LAST_DATE))
