"""One way to take input: a field is declared once, and its flag, its box and its key in a file all read alike."""
