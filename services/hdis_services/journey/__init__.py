"""One property, from listing to keys."""
