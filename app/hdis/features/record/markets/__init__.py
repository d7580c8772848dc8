"""The turn on many markets: what waiting for it paid, and how often prices fell further."""
