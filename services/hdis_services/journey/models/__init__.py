"""What follows from a property's state."""
