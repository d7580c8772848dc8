"""The charts of a backtest."""
