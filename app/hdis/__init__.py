"""What a person runs: the command line, the in-process pipeline, the backtest and the web page."""
