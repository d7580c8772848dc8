"""Scores the buyer's room to negotiate."""
