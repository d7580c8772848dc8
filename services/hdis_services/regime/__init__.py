"""Names the kind of market and its stage."""
