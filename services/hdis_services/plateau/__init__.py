"""Scores the five signs that a fall has ended."""
