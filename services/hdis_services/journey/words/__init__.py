"""A property in a buyer's words."""
