"""Market figures: the series, their observations, and when each was known."""
