"""A household's own limits: its pay, the events it could cope with, its comfortable price and what to do next."""
