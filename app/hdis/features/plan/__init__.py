"""The plan: now or later, whether the buyer could cope, the renewal, and what to do this month."""
