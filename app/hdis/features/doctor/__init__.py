"""Checks the install, the home, the clock and the feeds, in a report that is safe to share."""
