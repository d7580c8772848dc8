"""A buyer's profile: its keys, how they are typed, and its file."""
