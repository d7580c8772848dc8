"""One phrase for each fact, shared by the terminal, the memo, the web page and notifications."""
