"""Lenders' quotes, kept and ranked."""
