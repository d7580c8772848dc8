"""The market's data: fetching, importing, undoing and exporting it."""
