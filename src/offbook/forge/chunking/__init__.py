"""Documents into records."""
