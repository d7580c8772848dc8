"""The read-only web page and its JSON. It never records a decision, fetches, or calls a language model."""
