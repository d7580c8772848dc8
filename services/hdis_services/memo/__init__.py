"""Writes the weekly memo."""
