"""Simulates the downside, and fans a market out to its buyers."""
