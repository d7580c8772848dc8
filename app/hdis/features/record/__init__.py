"""What was decided, and how the rules have done."""
