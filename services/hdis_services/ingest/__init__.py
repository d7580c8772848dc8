"""Owns the observations and the clock, and starts each run."""
