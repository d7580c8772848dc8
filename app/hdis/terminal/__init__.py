"""What every command shares: flags, tables and paragraphs."""
