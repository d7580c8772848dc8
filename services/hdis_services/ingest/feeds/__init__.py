"""Downloads from the publishers, each behind its own circuit breaker."""
