"""Downloads from the four publishers, each behind its own circuit breaker."""
