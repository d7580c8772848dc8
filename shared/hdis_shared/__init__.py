"""What the services and the app share, in layers from `base` up to `bus`."""
