"""NATS JetStream delivery, metrics and logs, written once for all services."""
