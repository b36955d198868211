"""Writing probes with a model, and checking the probes themselves."""
