"""Isolated reviewer personas, who look for what the probes miss."""
