"""The nine services. Each is a pure step and a few lines that bind it to the bus."""
