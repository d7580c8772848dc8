"""Rules that more than one service applies."""
