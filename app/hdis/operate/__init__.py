"""Running and inspecting the services."""
