"""Where the publishers are, and how often and how patiently they are asked."""

from pydantic import NonNegativeFloat

from hdis_shared.base.settings import Environment


class IngestEnvironment(Environment):
    trreb_url: str = "https://trreb.ca/wp-content/files/market-stats/market-watch"
    crea_url: str = "https://www.crea.ca/housing-market-stats/mls-home-price-index/hpi-tool/"
    valet_url: str = "https://www.bankofcanada.ca/valet"
    statcan_url: str = "https://www150.statcan.gc.ca/t1/wds/rest"
    bis_url: str = "https://stats.bis.org/api/v2"
    accept_terms: bool = False
    fetch_timeout: NonNegativeFloat = 30
    fetch_pause: NonNegativeFloat = 1
    look_seconds: NonNegativeFloat = 60

    @property
    def patience(self) -> float:
        """Seconds for one whole reply. A timeout of 0 is the default one."""
        return self.fetch_timeout or IngestEnvironment.model_fields["fetch_timeout"].default
