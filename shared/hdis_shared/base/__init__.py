"""Plumbing that knows nothing about homes: errors, time, text, settings, files and SQLite."""
