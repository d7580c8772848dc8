"""Who the buyers are, and their numbers."""
