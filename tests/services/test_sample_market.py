from itertools import takewhile

from hdis_services.ingest.sample import sample_observations
from hdis_shared.data.observations import snapshot_of
from hdis_shared.data.series import LIBRARY

RELEASED = "eb352098367e22b7b7f94f5bc7c013bc2fc1c7aac6362bb1268496306949fac7"


def test_the_sample_is_the_one_that_release_1_stored():
    """A sample home is seeded once. Its stored rows must stay those that the commands generate, or replay fails."""
    assert snapshot_of(list(takewhile(lambda row: row.series != LIBRARY, sample_observations()))).sha256 == RELEASED
