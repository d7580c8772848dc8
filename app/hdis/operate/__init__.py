"""Running and inspecting the services, and opening, backing up and restoring a home."""
