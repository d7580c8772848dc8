"""Tell files apart by what they hold, never by their names."""

from hdis_services.ingest.readers.table import read_csv
from hdis_services.ingest.readings import Contents
from hdis_shared.text import decode


def read(data: bytes) -> Contents:
    return read_csv(decode(data))
