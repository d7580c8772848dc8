"""One reader for each kind of file. Each turns bytes into readings, or says why it cannot."""
