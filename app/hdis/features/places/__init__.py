"""Each place's figures, and where a buyer can afford to look."""
