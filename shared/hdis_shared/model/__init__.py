"""The typed state that the steps fill in, one section each."""
