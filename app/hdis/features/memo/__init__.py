"""Today's memo, and those on file."""
