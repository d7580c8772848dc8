"""Where people are told, and whether it works."""
