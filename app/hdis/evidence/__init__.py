"""How the rules have done: the backtest and the audit."""
