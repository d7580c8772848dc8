"""One property, from its value to its keys."""
