"""What a rule is scored by. It is kept out of the policy, so that an override cannot move it."""

from datetime import date

HORIZON = 24  # months after a purchase in which a fall counts
MOVE = 0.05  # a fall worth the name
DEEP = 0.10
WINDOW = 6  # months on either side of a low
PATIENCE = 36  # months that someone waits before they give up and buy
RISK_HORIZONS = (12, 24, 60)  # months ahead at which the risk models are scored
RISK_HISTORY = 60  # a market's first month that they are scored in
RISK_FROM = date(1995, 1, 1)  # before then, few precedents were known
