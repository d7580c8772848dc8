"""Every number behind a decision: its shape, its defaults, and overrides of them."""
