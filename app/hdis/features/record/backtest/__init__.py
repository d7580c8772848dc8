"""The decision for every past month, on what was out then, and what followed."""
