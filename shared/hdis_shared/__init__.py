"""What every service shares: the model, the policy, the buyer, mortgage rules and the bus."""
