"""Weighs the regret of buying early against that of waiting."""
