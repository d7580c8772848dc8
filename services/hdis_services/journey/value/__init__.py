"""What a home is worth, from comparable sales."""
