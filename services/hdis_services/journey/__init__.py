"""One property, from listing to keys."""

from hdis_services.journey import edits
from hdis_services.journey.advisers.inspection import advise_inspection
from hdis_services.journey.advisers.insurance import advise_insurance
from hdis_services.journey.advisers.offer import advise_offer
from hdis_services.journey.calendar_file import calendar_of
from hdis_services.journey.entries import (
    Typed,
    parse_cover,
    parse_details,
    parse_finding,
    parse_home,
    parse_sale,
    read_cover,
    read_inspection,
    show_details,
)
from hdis_services.journey.reconcile import Surroundings, glance, review, valuation_day, what_moved
from hdis_services.journey.sample import sample_dossiers, sample_quotes
from hdis_services.journey.sheets import closing_statement, offer_sheet
from hdis_services.journey.value.benchmark import benchmark_on, in_the_gta
from hdis_services.journey.value.estimate import value_home
from hdis_services.journey.value.headings import key as heading_key
from hdis_services.journey.value.learn import learn, weights_on
from hdis_services.journey.value.reading import SalesFile, read_sales
from hdis_services.journey.value.trial import try_out

__all__ = [
    "SalesFile",
    "Surroundings",
    "Typed",
    "advise_inspection",
    "advise_insurance",
    "advise_offer",
    "benchmark_on",
    "calendar_of",
    "closing_statement",
    "edits",
    "glance",
    "heading_key",
    "in_the_gta",
    "learn",
    "offer_sheet",
    "parse_cover",
    "parse_details",
    "parse_finding",
    "parse_home",
    "parse_sale",
    "read_cover",
    "read_inspection",
    "read_sales",
    "review",
    "sample_dossiers",
    "sample_quotes",
    "show_details",
    "try_out",
    "valuation_day",
    "value_home",
    "weights_on",
    "what_moved",
]
