"""One home, from its value to its keys."""
