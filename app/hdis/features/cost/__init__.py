"""What a purchase costs, and the same for other numbers."""
