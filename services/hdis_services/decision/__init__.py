"""Applies the table and the guards, and owns the ledger."""
