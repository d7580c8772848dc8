"""What a person runs: the command line and the web page, with a folder for each feature."""
