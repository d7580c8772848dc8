"""The bundled synthetic market: a boom, a rate shock, a false bottom and a true one."""

from collections.abc import Sequence
from datetime import date

from hdis_services.ingest.synthetic import Phase, generate
from hdis_shared.observations import Observation
from hdis_shared.series import AREAS, Area

START = date(2013, 1, 1)
LAST_DATE = date(2026, 11, 18)  # the day its last month, October 2026, is judged
SEED = 1
NOISE = 0.0012
PHASES = (
    Phase(72, 0.004, 2.4, 1.5),  # calm
    Phase(30, 0.013, 1.1, 0.5),  # boom, to mid-2021
    Phase(13, -0.010, 4.5, 4.0),  # rate shock
    Phase(8, 0.001, 4.3, 4.0),  # false bottom, from August 2022
    Phase(6, -0.011, 5.8, 4.5),  # the fall resumes
    Phase(8, -0.007, 5.8, 4.0),
    Phase(15, 0.0015, 4.7, 2.75),  # true bottom, from June 2024
    Phase(8, 0.006, 4.1, 2.5),  # recovery
    Phase(6, 0.001, 3.9, 2.5),
)


def sample_observations(areas: Sequence[Area] = AREAS) -> list[Observation]:
    return generate(PHASES, START, SEED, noise=NOISE, areas=areas)
