"""Wait, prepare or buy: today's call, and why."""
