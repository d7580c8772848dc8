"""The services. Each owns its models and words, and a `service.py` binds it to the bus."""
